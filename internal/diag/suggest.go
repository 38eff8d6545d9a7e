package diag

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Closest returns the candidate that word most likely misspells, or "".
func Closest(word string, candidates []string) string {
	if len(word) > maxQuoted {
		return ""
	}
	word = squash(word)
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, c := range candidates {
		if d := levenshtein.Distance(word, squash(c), nil); d < bestDistance && d < len(word) {
			best, bestDistance = c, d
		}
	}
	if best != "" {
		return best
	}
	for _, c := range candidates { // machine_type for machine, project_id for project
		if s := squash(c); min(len(s), len(word)) >= 4 && (strings.Contains(word, s) || strings.HasPrefix(s, word)) {
			return c
		}
	}
	return ""
}

// squash removes what differs between snake_case, kebab-case and camelCase.
func squash(s string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(s))
}
