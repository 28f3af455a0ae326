#include "tools/cli/report/report_json.h"

#include <nlohmann/json.hpp>

#include "report/summary.h"
#include "tools/cli/common/cabling_json.h"
#include "tools/cli/common/findings_output.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {

nlohmann::ordered_json survey_json(const report::Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    nlohmann::ordered_json json = inspection_json(fabric, survey.inspection);
    json["verdict"] = survey.routing ? verdict_json(fabric, *survey.verdict, *survey.judgement) : nullptr;
    json["summary"] = report::summary_lines(survey);
    json["findings"] = findings_json(survey.findings());
    if (survey.judgement) json.update(judgement_json(*survey.judgement));
    if (survey.routing) {
        for (const char* key : {"safe", "strictly_safe"}) json[key] = json["verdict"][key].get<bool>();
    }
    if (survey.partitions) json["partitions"] = partitions_json(fabric, *survey.partitions);
    return json;
}

}  // namespace ibweave
