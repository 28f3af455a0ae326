#include "report/page/drawing.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "base/counts.h"
#include "fabric/names.h"
#include "report/arrangement.h"
#include "report/layout/labels.h"
#include "report/layout/layout.h"
#include "report/markup.h"
#include "report/page/drawing_data.h"
#include "report/summary.h"

namespace ibweave::report {
namespace {

constexpr double kLetterWidth = 0.58;  // of the font size

constexpr std::string_view kFigureTools =
    R"(<div class="tools"><input type="search" autocomplete="off" placeholder="Find a host, switch, port or job" aria-label="Find">)"
    R"(<button data-key="+" aria-label="Zoom in">+</button>)"
    R"(<button data-key="-" aria-label="Zoom out">&minus;</button>)"
    R"(<button data-key="0">Reset</button><output></output></div>)";

class Drawing {
public:
    Drawing(const Survey& survey, const std::string& id)
        : survey_(survey),
          fabric_(*survey.fabric),
          id_(id),
          layout_(lay_out(fabric_, survey.inspection.shape)),
          labels_(switch_labels(fabric_)) {}

    std::string figure(const std::string& label) {
        if (!label.empty()) append(legend_, R"(<b class="side {}">{}</b>)", id_, label);
        draw_trunks();
        svg_ += R"(<g class="halos"></g>)";
        draw_cabling_faults();
        if (survey_.counters) draw_counters(*survey_.counters);
        if (survey_.inspection.expectation) draw_absent_cables(*survey_.inspection.expectation);
        if (survey_.verdict) {
            const Verdict& verdict = *survey_.verdict;
            draw_loop(verdict.hosts.credit_loop, "loop", "credit loop", true);
            if (verdict.hosts.credit_loop.empty()) {
                draw_loop(verdict.management.credit_loop, "management", "loop with management traffic",
                          false);
            }
        }
        draw_switches();
        draw_captions();
        return fmt::format(
            R"(<figure tabindex="-1"><div class="stage"><div class="legend">{}</div>{})"
            R"(<div class="view"><ol class="results" role="listbox" aria-label="Matches" hidden></ol>)"
            R"(<svg class="fabric" id="{}" tabindex="0" role="img" aria-label="{}" viewBox="{:.0f} {:.0f} {:.0f} {:.0f}">)"
            "\n{}"
            R"(<g class="tags"></g></svg></div></div><div class="ports" hidden></div>)"
            R"(<figcaption>A dark switch shows its number of hosts. A line is all the cables between two )"
            R"(switches{}.{}</figcaption>)"
            R"(<script type="application/json">{}</script></figure>)"
            "\n",
            legend_, kFigureTools, id_, escaped(survey_.inspection.shape.summary), left(), low_.y - 24,
            2 * (centre() - left()), high_.y - low_.y + 48, svg_,
            survey_.has_load() ? ", coloured as the busiest" : "",
            has_rings_ ? " A ring marks a switch's cable to a host or to an absent node." : "",
            drawing_data(survey_, labels_));
    }

private:
    double centre() const { return (low_.x + high_.x) / 2; }
    double left() const { return std::min(low_.x - 16, centre() - kDrawingWidth / 2); }

    void include(Point point, double margin = 0) {
        low_ = {std::min(low_.x, point.x - margin), std::min(low_.y, point.y - margin)};
        high_ = {std::max(high_.x, point.x + margin), std::max(high_.y, point.y + margin)};
    }

    // `note` is what the script cannot tell from the cables between the two.
    void draw_curve(SwitchId a, SwitchId b, const std::string& note = "", std::size_t cables = 1) {
        const Point from = layout_.places[a].at;
        const Point to = layout_.places[b].at;
        append(svg_, R"(<path data-a="{}" data-b="{}")", a, b);
        if (!note.empty()) append(svg_, R"( data-note="{}")", escaped(note));
        append(svg_, R"( d="M{:.1f} {:.1f})", from.x, from.y);
        if (a == b) {
            const double reach = 2 * layout_.places[a].size;
            append(svg_, "c{0:.1f} {0:.1f} {1:.1f} {0:.1f} 0 0\"", -reach, reach);
            include(from, reach * 0.75);
        } else {
            const Point via = cable_bend(layout_, survey_.inspection.shape, a, b);
            append(svg_, "Q{:.1f} {:.1f} {:.1f} {:.1f}\"", via.x, via.y, to.x, to.y);
            include(halfway(halfway(from, to), via));
        }
        if (cables > 1)
            append(svg_, R"( stroke-width="{:.1f}")", line_width_ * std::min(std::sqrt(cables), 3.0));
        svg_ += "/>\n";
    }

    // A layer is a group of cables with a check box in the legend. The caller closes it. Only the
    // bands of load fade when something is chosen.
    void open_layer(const std::string& name, const std::string& label, const std::string& style,
                    bool shown = true) {
        append(svg_, R"(<g class="layer {}{}" data-layer="{}" {}>)",
               name.starts_with("band") ? "band" : "fault", shown ? "" : " off", name, style);
        append(
            legend_,
            R"(<label><input type="checkbox" autocomplete="off" data-layer="{}"{}><svg width="26" height="10">)"
            R"(<path d="M0 5H26" style="stroke-width:4;stroke-opacity:1" {}/></svg>{}</label>)",
            name, shown ? " checked" : "", style, escaped(label));
    }

    // The heaviest go on top, and the light ones fade as they grow many.
    void draw_trunks() {
        const std::vector<Trunk> trunks = find_trunks(fabric_);
        const std::optional<Routing>& routing = survey_.routing;
        std::array<std::vector<const Trunk*>, kLoadBands.size()> by_band;
        for (const Trunk& trunk : trunks) {
            by_band[survey_.has_load() ? routing->band(routing->peak_of(fabric_, trunk.channels)) : 2]
                .push_back(&trunk);
        }
        if (survey_.has_load()) legend_ += "<span>Load, times the lower bound:</span>";
        for (std::size_t band = 0; band < by_band.size(); ++band) {
            if (by_band[band].empty()) continue;
            const bool warm = band >= kFirstWarmBand;
            std::size_t cables = 0;
            for (const Trunk* trunk : by_band[band]) cables += trunk->channels.size();
            const double opacity = (warm ? 20 : 11) / std::sqrt(cables);
            line_width_ =
                std::clamp(20 / std::sqrt(warm ? cables : std::max(cables, trunks.size())), 0.6, 2.0);
            open_layer(fmt::format("band{}", band), survey_.has_load() ? kLoadBands[band].name : "cables",
                       fmt::format(R"(stroke="{}" stroke-width="{:.1f}" stroke-opacity="{:.2f}")",
                                   kLoadBands[band].colour, line_width_, std::clamp(opacity, 0.12, 0.9)));
            for (const Trunk* trunk : by_band[band]) {
                draw_curve(trunk->a, trunk->b, "", trunk->channels.size());
            }
            svg_ += "</g>\n";
        }
    }

    void draw_cabling_faults() {
        if (!survey_.inspection.gaps.empty()) {
            const double width = survey_.inspection.gaps.size() > 50 ? 0.8 : 1.6;
            open_layer("missing", "missing (inferred)",
                       fmt::format(R"(stroke="#1f2328" stroke-width="{}" stroke-dasharray="6 4")", width));
            for (const Gap& gap : survey_.inspection.gaps) draw_curve(gap.a.at, gap.b.at);
            svg_ += "</g>\n";
        }
        if (!survey_.inspection.shortfalls.empty()) {
            open_layer("uplinks", "lacks uplinks (inferred)",
                       R"(stroke="#1f2328" stroke-width="1.6" stroke-dasharray="2 2")");
            for (const cabling::Shortfall& each : survey_.inspection.shortfalls)
                mark_between(fabric_.switches()[each.end.at].node, kNone, "");
            svg_ += "</g>\n";
        }
        mark_cables(survey_.misplaced_cables(), "surplus", "out of place (inferred)",
                    R"(stroke="#0f8a6c" stroke-width="1.6" stroke-dasharray="8 3 2 3")");
        mark_cables(survey_.slow_cables(), "slow", "slow",
                    R"(stroke="#d6249f" stroke-width="2.5" stroke-dasharray="3 3")");
        mark_cables(survey_.inspection.inactive_cables, "inactive", "not Active",
                    R"(stroke="#7a4a12" stroke-width="2" stroke-dasharray="2 4")");
    }

    // The gravest go on top.
    void draw_counters(const counters::Diagnosis& found) {
        constexpr std::size_t kMostWaiting = 20;
        std::set<CableId> waiting;
        std::vector<CableId> roots, bad;
        for (const counters::Root& root : found.roots) {
            roots.push_back(cable_at(root.port));
            for (const SideId port : root.tree) waiting.insert(cable_at(port));
        }
        const std::vector<SideId>& ranked = found.waiting_most();
        for (std::size_t i = 0; roots.empty() && i < std::min(kMostWaiting, ranked.size()); ++i)
            waiting.insert(cable_at(ranked[i]));
        bad.reserve(found.cables.bad.size());
        for (const counters::PortErrors& cable : found.cables.bad) bad.push_back(cable_at(cable.side));
        mark_cables({waiting.begin(), waiting.end()}, "waiting",
                    roots.empty() ? "waits most" : "waits for a root",
                    R"(stroke="#b35900" stroke-width="2" stroke-dasharray="1 3")");
        mark_cables(roots, "root", "root of congestion", R"(stroke="#7a1f00" stroke-width="4")");
        mark_cables(bad, "bad", "bad cable", R"(stroke="#e5002b" stroke-width="4" stroke-dasharray="5 2")");
    }

    void mark_cables(const std::vector<CableId>& cables, const std::string& name, const std::string& label,
                     const std::string& style) {
        if (cables.empty()) return;
        open_layer(name, label, style);
        for (const CableId id : cables) {
            const Cable& cable = fabric_.plan().cables[id];
            mark_between(cable.a.node, cable.b.node, "");
        }
        svg_ += "</g>\n";
    }

    void draw_absent_cables(const Expectation& expected) {
        if (!expected.lacks_parts()) return;
        open_layer("absent", "expected, but absent",
                   R"(stroke="#c1121f" stroke-width="2" stroke-dasharray="6 3")");
        for (const Cable& cable : expected.unmet_cables()) {
            mark_between(cable.a.node, cable.b.node,
                         fmt::format("Absent: {} to {}", cable_end_name(fabric_.plan(), cable.a),
                                     cable_end_name(fabric_.plan(), cable.b)));
        }
        for (const CableId id : expected.cables_of_absent_nodes) {
            const Cable& cable = expected.plan.cables[id];
            mark_between(expected.present[cable.a.node], expected.present[cable.b.node],
                         "Absent: " + cable_words(expected.plan, id));
        }
        svg_ += "</g>\n";
    }

    // A cable to a host, or to a node that is absent, is a ring round its switch.
    void mark_between(NodeId first, NodeId second, const std::string& note) {
        const auto drawn = [&](NodeId id) { return id == kNone ? SwitchId(kNone) : switch_of(fabric_, id); };
        const SwitchId a = drawn(first), b = drawn(second);
        if (a != kNone && b != kNone) return draw_curve(a, b, note);
        if (a == kNone && b == kNone) return;
        const Place& place = layout_.places[a == kNone ? b : a];
        has_rings_ = true;
        append(svg_, R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", place.at.x, place.at.y,
               place.size * 0.75 + 2);
    }

    void draw_loop(const CreditLoop& loop, const std::string& name, const std::string& label, bool shown) {
        if (loop.empty()) return;
        open_layer(name, label, fmt::format(R"(stroke="{}" stroke-width="4")", kLoopColour), shown);
        for (const ChannelVl& channel_vl : loop) {
            const Channel& channel = fabric_.channels()[channel_vl.channel];
            if (!channel.joins_switches()) continue;
            draw_curve(channel.from, channel.to,
                       fmt::format("In the {}, on VL{}: {}", label, raw(channel_vl.vl),
                                   cable_words(fabric_.plan(), channel.cable)));
            const Point from = layout_.places[channel.from].at;
            const Point to = layout_.places[channel.to].at;
            const Point tip = halfway(
                halfway(from, to), cable_bend(layout_, survey_.inspection.shape, channel.from, channel.to));
            append(svg_,
                   R"svg(<polygon points="9,0 -7,-8 -7,8" fill="{}" stroke="#fff" stroke-width="1" )svg"
                   R"svg(transform="translate({:.1f} {:.1f}) rotate({:.0f})"/>)svg",
                   kLoopColour, tip.x, tip.y,
                   std::atan2(to.y - from.y, to.x - from.x) * 180 / std::numbers::pi);
        }
        svg_ += "</g>\n";
    }

    void draw_switches() {
        for (SwitchId id{0}; id < labels_.size(); ++id) {
            const Place& place = layout_.places[id];
            const unsigned hosts = fabric_.switches()[id].host_count;
            include(place.at, place.size);
            append(svg_, R"svg(<g class="switch{}{}" transform="translate({:.1f} {:.1f})">)svg",
                   hosts > 0 ? " leaf" : "", place.name_hides_cables ? " inner" : "", place.at.x, place.at.y);
            append(svg_, R"(<rect x="{0:.1f}" y="{0:.1f}" width="{1:.1f}" height="{1:.1f}" rx="{2:.1f}"/>)",
                   -place.size / 2, place.size, place.size / 5);
            if (hosts > 0) {
                append(svg_, R"(<text class="count" font-size="{:.1f}">{}</text>)", place.size * 0.52, hosts);
            }
            draw_label(place, labels_[id]);
            svg_ += "</g>\n";
        }
    }

    void draw_label(const Place& place, const std::string& label) {
        const double letters = kLetterWidth * label.size();
        if (!place.name_angle) {
            const double size = std::min({11.0, place.size * 0.55, place.name_room / letters});
            append(svg_, R"(<text y="{:.1f}" font-size="{:.1f}" text-anchor="middle">{}</text>)",
                   place.size / 2 + size * 0.8, size, escaped(label));
            return;
        }
        const double size = std::min(11.0, place.size);
        const double start = place.size * 0.75 + 1;
        const double angle = *place.name_angle * std::numbers::pi / 180;
        const bool upside_down = std::cos(angle) < -1e-6;
        append(svg_, R"svg(<text x="{:.1f}" font-size="{:.1f}" transform="rotate({:.0f})"{}>{}</text>)svg",
               upside_down ? -start : start, size, *place.name_angle - (upside_down ? 180 : 0),
               upside_down ? R"( text-anchor="end")" : "", escaped(label));
        const double reach = start + letters * size;
        include({place.at.x + reach * std::cos(angle), place.at.y + reach * std::sin(angle)});
    }

    void draw_captions() {
        for (const Caption& caption : layout_.captions) {
            append(svg_, R"(<text class="caption" x="{:.1f}" y="{:.1f}" font-size="{:.1f}">{}</text>)",
                   caption.at.x, caption.at.y, caption.size, escaped(caption.text));
            const double half_width = caption.text.size() * caption.size * kLetterWidth / 2;
            include({caption.at.x - half_width, caption.at.y - caption.size / 2});
            include({caption.at.x + half_width, caption.at.y + caption.size / 2});
        }
    }

    const Survey& survey_;
    const Fabric& fabric_;
    const std::string& id_;
    Layout layout_;
    std::vector<std::string> labels_;
    double line_width_ = 1;
    bool has_rings_ = false;
    Point low_{1e9, 1e9};
    Point high_{-1e9, -1e9};
    std::string legend_;
    std::string svg_;
};

}  // namespace

std::string fabric_figure(const Survey& survey, const std::string& id, const std::string& label) {
    if (survey.fabric->switches().empty()) return "<p>The fabric has no switch.</p>\n";
    return Drawing(survey, id).figure(label);
}

}  // namespace ibweave::report
