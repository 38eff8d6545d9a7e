package footprint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/gke"
	"github.com/gkeform/gkeform/internal/text/diag"
)

// Sentences says what the cluster takes, in a line or two.
func (f Footprint) Sentences() []string {
	subject := "The cluster"
	if f.Root != "." {
		subject += " in " + f.Root
	}
	if f.autopilot {
		return []string{subject + " is Autopilot: GKE adds nodes as Pods need them, so what it takes is not known ahead."}
	}
	if f.exists && f.Most.Nodes == nil { // an adopted cluster leaves some size or zone to its live value
		return nil
	}
	var parts []string
	if start := f.Start.String(); start != "" {
		if f.temporaryPeak {
			start += " (counting GKE's temporary pool)"
		}
		parts = append(parts, "starts with "+start)
	}
	switch most := f.Most.String(); {
	case most == "":
		parts = append(parts, "has no limit that the profile shows")
	case most == f.Start.String():
		parts = append(parts, "grows no further")
	default:
		parts = append(parts, "can grow to "+most)
	}
	lines := []string{subject + " " + strings.Join(parts, ", and ") + "."}
	if ssd := f.Start.SSDGB; ssd != nil && *ssd > gke.TrialSSDQuotaGB {
		lines = append(lines, fmt.Sprintf("That start is above the %d GB of SSD quota that a trial project has; disk_gb and disk_type lower it.",
			gke.TrialSSDQuotaGB))
	}
	return lines
}

// String lists the figures that are known.
func (u Usage) String() string {
	var parts []string
	if u.Nodes != nil {
		parts = append(parts, diag.Count(*u.Nodes, "node"))
	}
	if u.CPUs != nil {
		parts = append(parts, diag.Count(*u.CPUs, "vCPU"))
	}
	for _, model := range slices.Sorted(maps.Keys(u.GPUs)) {
		parts = append(parts, diag.Count(u.GPUs[model], model+" GPU"))
	}
	for _, model := range slices.Sorted(maps.Keys(u.TPUs)) {
		parts = append(parts, diag.Count(u.TPUs[model], model+" chip"))
	}
	if u.SSDGB != nil {
		parts = append(parts, fmt.Sprintf("%d GB of SSD", *u.SSDGB))
	}
	return diag.And(parts)
}
