#include "report/drawing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "fabric/counts.h"
#include "fabric/names.h"
#include "report/arrangement.h"
#include "report/layout.h"
#include "report/markup.h"

namespace ibweave::report {
namespace {

constexpr std::size_t kLongestLabel = 22;
constexpr double kLetterWidth = 0.58;  // of the font size

// A factory's description, or one that several switches share, says nothing, so they show the end of their
// GUID.
std::vector<std::string> switch_labels(const Fabric& fabric) {
    std::vector<std::string> labels;
    std::map<std::string, unsigned> uses;
    for (SwitchId id{0}; id < fabric.switches().size(); ++id) {
        std::string label = without_model(fabric.switch_node(id).description);
        ++uses[labels.emplace_back(label)];
    }
    for (SwitchId id{0}; id < labels.size(); ++id) {
        std::string& label = labels[id];
        if (label.empty() || uses[label] > 1 || label.ends_with("Mellanox Technologies")) {
            label = fmt::format("..{:06x}", raw(fabric.switches()[id].guid) & 0xFFFFFF);
        }
        if (label.size() > kLongestLabel)
            label.replace(kLongestLabel / 2 - 1, label.size() - kLongestLabel + 2, "..");
    }
    return labels;
}

class Drawing {
public:
    Drawing(const Survey& survey, const std::string& id)
        : survey_(survey), fabric_(*survey.fabric), id_(id), layout_(lay_out(fabric_, survey.shape)) {}

    std::string figure() {
        draw_trunks();
        draw_cabling_faults();
        if (survey_.routing) {
            const Verdict& verdict = survey_.routing->verdict;
            draw_loop(verdict.hosts.credit_loop, "loop", "credit loop", true);
            if (verdict.hosts.credit_loop.empty()) {
                draw_loop(verdict.management.credit_loop, "management", "loop with management traffic",
                          false);
            }
        }
        draw_switches();
        draw_captions();
        return fmt::format(
            R"(<figure><div class="legend">{}</div><div class="tools">)"
            R"(<input type="search" placeholder="Find a switch, host or GUID" aria-label="Find">)"
            R"(<button data-zoom="2" aria-label="Zoom in">+</button>)"
            R"(<button data-zoom="0.5" aria-label="Zoom out">&minus;</button>)"
            R"(<button data-zoom="0">Reset</button><output></output></div>)"
            "\n"
            R"(<svg class="fabric" id="{}" role="img" aria-label="{}" viewBox="{:.0f} {:.0f} {:.0f} {:.0f}">)"
            "\n{}</svg></figure>\n",
            legend_, id_, escaped(survey_.shape.summary), left(), low_.y - 16, 2 * (centre() - left()),
            high_.y - low_.y + 32, svg_);
    }

private:
    double centre() const { return (low_.x + high_.x) / 2; }
    double left() const { return std::min(low_.x - 16, centre() - kDrawingWidth / 2); }

    void include(Point point, double margin = 0) {
        low_ = {std::min(low_.x, point.x - margin), std::min(low_.y, point.y - margin)};
        high_ = {std::max(high_.x, point.x + margin), std::max(high_.y, point.y + margin)};
    }

    void draw_curve(SwitchId a, SwitchId b, const std::string& note, std::size_t cables = 1) {
        const Point from = layout_.places[a].at;
        const Point to = layout_.places[b].at;
        append(svg_, R"(<path data-a="{}" data-b="{}" data-note="{}" d="M{:.1f} {:.1f})", a, b, escaped(note),
               from.x, from.y);
        if (a == b) {
            const double reach = 2 * layout_.places[a].size;
            append(svg_, "c{0:.1f} {0:.1f} {1:.1f} {0:.1f} 0 0\"", -reach, reach);
            include(from, reach * 0.75);
        } else {
            const Point via = cable_bend(layout_, survey_.shape, a, b);
            append(svg_, "Q{:.1f} {:.1f} {:.1f} {:.1f}\"", via.x, via.y, to.x, to.y);
            include(halfway(halfway(from, to), via));
        }
        if (cables > 1)
            append(svg_, R"( stroke-width="{:.1f}")", line_width_ * std::min(std::sqrt(cables), 3.0));
        svg_ += "/>\n";
    }

    // A layer is a group of cables with a check box in the legend. The caller closes it.
    void open_layer(const std::string& name, const std::string& label, const std::string& style,
                    bool shown = true) {
        append(svg_, R"(<g class="layer{}" data-layer="{}" {}>)", shown ? "" : " off", name, style);
        append(legend_,
               R"(<label><input type="checkbox" data-layer="{}"{}><svg width="26" height="10">)"
               R"(<path d="M0 5H26" style="stroke-width:4;stroke-opacity:1" {}/></svg>{}</label>)",
               name, shown ? " checked" : "", style, escaped(label));
    }

    // The heaviest go on top, and the light ones fade as they grow many.
    void draw_trunks() {
        const std::vector<Trunk> trunks = find_trunks(fabric_);
        const std::optional<Routing>& routing = survey_.routing;
        std::array<std::vector<const Trunk*>, kLoadBands.size()> by_band;
        for (const Trunk& trunk : trunks) {
            by_band[routing ? routing->band(routing->peak_of(fabric_, trunk.channels)) : 2].push_back(&trunk);
        }
        if (routing && !trunks.empty()) legend_ += "<span>Load over the lower bound:</span>";
        for (std::size_t band = 0; band < by_band.size(); ++band) {
            if (by_band[band].empty()) continue;
            const bool warm = band >= kFirstWarmBand;
            std::size_t cables = 0;
            for (const Trunk* trunk : by_band[band]) cables += trunk->channels.size();
            const double opacity = (warm ? 20 : 11) / std::sqrt(cables);
            line_width_ =
                std::clamp(20 / std::sqrt(warm ? cables : std::max(cables, trunks.size())), 0.6, 2.0);
            open_layer(fmt::format("band{}", band), routing ? kLoadBands[band].name : "cables",
                       fmt::format(R"(stroke="{}" stroke-width="{:.1f}" stroke-opacity="{:.2f}")",
                                   kLoadBands[band].colour, line_width_, std::clamp(opacity, 0.12, 0.9)));
            for (const Trunk* trunk : by_band[band]) {
                draw_curve(trunk->a, trunk->b, trunk_note(*trunk), trunk->channels.size());
            }
            svg_ += "</g>\n";
        }
    }

    std::string trunk_note(const Trunk& trunk) const {
        std::string cables = counted(trunk.channels.size(), "cable");
        if (!survey_.routing) return cables;
        return fmt::format("{}, load {}", cables,
                           count_text(std::round(survey_.routing->peak_of(fabric_, trunk.channels))));
    }

    void draw_cabling_faults() {
        const Miscabling& miscabling = survey_.shape.miscabling;
        if (!miscabling.missing.empty()) {
            const double width = miscabling.missing.size() > 50 ? 0.8 : 1.6;
            open_layer("missing", "missing",
                       fmt::format(R"(stroke="#1f2328" stroke-width="{}" stroke-dasharray="6 4")", width));
            for (const MissingCable& gap : miscabling.missing) {
                draw_curve(gap.a, gap.b, counted(gap.count, "cable") + " missing");
            }
            svg_ += "</g>\n";
        }
        std::vector<ChannelId> slow = survey_.unhealthy_cables;
        for (const SlowCable& cable : survey_.slow_cables) slow.push_back(cable.channel);
        mark_cables(miscabling.surplus, "surplus", "unexpected",
                    R"(stroke="#0f8a6c" stroke-width="1.6" stroke-dasharray="8 3 2 3")");
        mark_cables(slow, "slow", "slow or unhealthy",
                    R"(stroke="#d6249f" stroke-width="2.5" stroke-dasharray="3 3")");
    }

    // Hosts are not drawn, so a host's cable is a ring round its switch.
    void mark_cables(const std::vector<ChannelId>& cables, const std::string& name, const std::string& label,
                     const std::string& style) {
        if (cables.empty()) return;
        open_layer(name, label, style);
        for (const ChannelId id : cables) {
            const Channel& channel = fabric_.channels()[id];
            const Place& place = layout_.places[channel.from];
            if (channel.joins_switches()) {
                draw_curve(channel.from, channel.to,
                           fmt::format("{}, {}", label, fabric_.cable_of(id).rate.name()));
            } else {
                append(svg_, R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}"/>)", place.at.x, place.at.y,
                       place.size * 0.75 + 2);
            }
        }
        svg_ += "</g>\n";
    }

    void draw_loop(const CreditLoop& loop, const std::string& name, const std::string& label, bool shown) {
        if (loop.empty()) return;
        open_layer(name, label, fmt::format(R"(stroke="{}" stroke-width="4")", kLoopColour), shown);
        for (const ChannelVl& channel_vl : loop) {
            const Channel& channel = fabric_.channels()[channel_vl.channel];
            if (!channel.joins_switches()) continue;
            draw_curve(channel.from, channel.to, fmt::format("{}, VL{}", label, raw(channel_vl.vl)));
            const Point from = layout_.places[channel.from].at;
            const Point to = layout_.places[channel.to].at;
            const Point tip =
                halfway(halfway(from, to), cable_bend(layout_, survey_.shape, channel.from, channel.to));
            append(svg_,
                   R"svg(<polygon points="9,0 -7,-8 -7,8" fill="{}" stroke="#fff" stroke-width="1" )svg"
                   R"svg(transform="translate({:.1f} {:.1f}) rotate({:.0f})"/>)svg",
                   kLoopColour, tip.x, tip.y,
                   std::atan2(to.y - from.y, to.x - from.x) * 180 / std::numbers::pi);
        }
        svg_ += "</g>\n";
    }

    void draw_switches() {
        const std::vector<std::string> labels = switch_labels(fabric_);
        for (SwitchId id{0}; id < labels.size(); ++id) {
            const Place& place = layout_.places[id];
            const unsigned hosts = fabric_.switches()[id].host_count;
            include(place.at, place.size);
            append(
                svg_,
                R"svg(<g class="switch{}{}" id="{}-{}" data-hosts="{}" transform="translate({:.1f} {:.1f})">)svg"
                R"(<title>{}, {}</title>)",
                hosts > 0 ? " leaf" : "", place.name_hides_cables ? " inner" : "", id_, id,
                escaped(host_words(id)), place.at.x, place.at.y, escaped(switch_name(fabric_, id)),
                counted(hosts, "host"));
            append(svg_, R"(<rect x="{0:.1f}" y="{0:.1f}" width="{1:.1f}" height="{1:.1f}" rx="{2:.1f}"/>)",
                   -place.size / 2, place.size, place.size / 5);
            if (hosts > 0) {
                append(svg_, R"(<text class="count" font-size="{:.1f}">{}</text>)", place.size * 0.52, hosts);
            }
            draw_label(place, labels[id]);
            svg_ += "</g>\n";
        }
    }

    // What the search box finds a switch by, besides its own name.
    std::string host_words(SwitchId id) const {
        std::string words;
        for (const Channel& channel : fabric_.ports(id)) {
            if (channel.endpoint == kNone || !fabric_.endpoints()[channel.endpoint].is_host()) continue;
            words += endpoint_name(fabric_, channel.endpoint);
        }
        return words;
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
    double line_width_ = 1;
    Point low_{1e9, 1e9};
    Point high_{-1e9, -1e9};
    std::string legend_;
    std::string svg_;
};

}  // namespace

std::string fabric_figure(const Survey& survey, const std::string& id) {
    if (survey.fabric->switches().empty()) return "<p>The fabric has no switch.</p>\n";
    return Drawing(survey, id).figure();
}

}  // namespace ibweave::report
