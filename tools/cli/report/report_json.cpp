#include "tools/cli/report/report_json.h"

#include <nlohmann/json.hpp>

#include "report/findings.h"
#include "tools/cli/common/cabling_json.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {

nlohmann::ordered_json survey_json(const report::Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    nlohmann::ordered_json json{
        {"topology", survey.shape.summary},
        {"verdict",
         survey.routing ? verdict_json(fabric, survey.routing->verdict, *survey.judgement) : nullptr},
        {"missing_cables", gaps_json(fabric, survey.gaps)},
        {"slow_cables", slow_cables_json(fabric, survey.slow_cables)},
        {"unexpected_cables", surplus_json(fabric, survey.shape.miscabling.surplus)}};
    json["summary"] = report::summary_lines(survey);
    json["cabling_hints"] = survey.hints;
    json.update(size_json(fabric));
    if (survey.judgement) json.update(judgement_json(*survey.judgement));
    if (survey.routing) {
        for (const char* key : {"safe", "strictly_safe"}) json[key] = json["verdict"][key].get<bool>();
    }
    if (survey.expectation) json["expected"] = expectation_json(*survey.expectation, fabric.plan());
    return json;
}

}  // namespace ibweave
