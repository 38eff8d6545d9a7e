package wizard

import (
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/provider"
)

// relocate moves all that a preset places in its own project or region, such as
// zones and keys, to the ones that were answered.
func relocate(preset string, answers Answers) string {
	root := newDraft(preset).root
	if project := answers["project"]; provider.IsProject(project) {
		preset = replaceWord(preset, root.Get("project").String(), project, "-")
	}
	if region := provider.Region(answers["location"]); provider.IsRegion(region) {
		preset = replaceWord(preset, provider.Region(root.Get("location").String()), region, "")
	}
	return preset
}

// replaceWord replaces old wherever no letter, digit or character of joiners follows it.
func replaceWord(text, old, replacement, joiners string) string {
	if old == "" {
		return text
	}
	parts := strings.Split(text, old)
	var b strings.Builder
	b.WriteString(parts[0])
	for _, after := range parts[1:] {
		if after != "" && provider.MadeOf(after[:1], provider.Lower+provider.Digits+joiners) {
			b.WriteString(old + after)
		} else {
			b.WriteString(replacement + after)
		}
	}
	return b.String()
}

// departures returns a comment that lists the choices in which a profile differs
// from its preset, whose own comments still describe the original.
func (w Wizard) departures(answers Answers) string {
	if w.Preset == nil {
		return ""
	}
	preset := newDraft(string(w.Preset))
	var flags []string
	for _, q := range Questions() {
		if answer, applies := answers[q.Flag]; applies && len(q.choices) > 0 && answer != q.current(preset) {
			flags = append(flags, "--"+q.Flag+" "+answer)
		}
	}
	if len(flags) == 0 {
		return ""
	}
	return "# The preset described below, changed by " + strings.Join(flags, " ") + ".\n"
}

// Examples returns each "key: value" where a profile still holds its preset's
// example of something that must exist already, or that only the user knows.
func (w Wizard) Examples(profile []byte) []string {
	preset, result := newDraft(string(w.Preset)), newDraft(string(profile))
	var examples []string
	for _, q := range Questions() {
		_, given := w.Flags[q.Flag]
		value := q.current(preset)
		if q.example != "" && !given && value != "" && value == q.current(result) && !slices.Contains([]string{"name", "location"}, q.Flag) {
			examples = append(examples, q.key+": "+value)
		}
	}
	return examples
}
