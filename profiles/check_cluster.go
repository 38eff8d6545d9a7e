package profiles

import (
	"fmt"
	"strconv"

	"github.com/gkeform/gkeform/internal/provider"
)

// GKE needs 48 hours of maintenance in any 32 days, in blocks of four hours or
// more. Twelve hours a week is the least that always gives that.
const (
	leastWindowHours = 4
	leastWeeklyHours = 12
	maxLabels        = 62 // of 64: gkeform adds one and so does the provider
)

func (r *report) checkMode() {
	p := r.profile
	r.checkZones("zones", p.Zones)
	if len(p.Labels) > maxLabels {
		r.fail("labels", fmt.Sprintf("there are %d labels, and room for %d", len(p.Labels), maxLabels), "remove some")
	}
	if p.Mode != Autopilot {
		return
	}
	if provider.IsZone(p.Location) {
		r.pitfall("autopilot-zonal", "location", "an Autopilot cluster must be regional, and "+p.Location+" is a zone",
			"write location: "+p.Region()+", or set mode: standard")
	}
	if p.Network.Dataplane != DataplaneV2 {
		r.fail("network.dataplane", "Autopilot always uses Dataplane V2, which enforces network policy", "remove it, or set mode: standard")
	}
	if p.Upgrades.Channel == "extended" {
		r.fail("upgrades.channel", "Autopilot clusters cannot join the extended channel", "write stable, or set mode: standard")
	}
}

func (r *report) checkZones(path string, zones []string) {
	if !r.sound("location") {
		return
	}
	region := r.profile.Region()
	for i, zone := range zones {
		if provider.Region(zone) != region {
			r.fail(join(path, strconv.Itoa(i)), fmt.Sprintf("the zone %s is outside the cluster's region, %s", zone, region),
				fmt.Sprintf("use a zone such as %s-b", region))
		}
	}
}

func (w *Window) daysAWeek() int {
	if len(w.Days) == 0 {
		return 7
	}
	return len(w.Days)
}

func (r *report) checkWindow() {
	const rule, path = "maintenance-window-too-short", "upgrades.window.hours"
	w := r.profile.Upgrades.Window
	switch {
	case w == nil || !r.sound("upgrades.window.days"):
	case w.Hours < leastWindowHours:
		r.pitfall(rule, path, fmt.Sprintf("GKE counts only windows of %d hours or more, and this one lasts %d", leastWindowHours, w.Hours),
			"lengthen it, or remove hours to get the least that GKE accepts")
	case w.Hours*w.daysAWeek() < leastWeeklyHours:
		r.pitfall(rule, path, fmt.Sprintf("the window gives %d hours a week, too few for the 48 hours in 32 days that GKE asks for", w.Hours*w.daysAWeek()),
			fmt.Sprintf("add days or hours until there are %d hours a week", leastWeeklyHours))
	}
}

func (r *report) checkKey(path, name string) {
	key, ok := provider.ParseKey(name)
	if region := r.profile.Region(); ok && r.sound("location") && key.Location != region {
		r.pitfall("kms-key-location", path, fmt.Sprintf("the key is in %s, and GKE needs it in the cluster's region, %s", key.Location, region),
			"use a key from a key ring in "+region)
	}
}
