package tf

import (
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/gkeform/gkeform/internal/keys"
)

// A Map may hold, under the key *, an expression whose value is a whole map. That
// entry goes through Fill, Merge and Prune like any other, and is printed as a merge.

// whole returns the expression under the key *, if there is one.
func (m Map) whole() (String, bool) {
	text, _ := m[keys.All].(String)
	return text, IsEmbedded(string(text))
}

// around prints the map so that the expression wins over the Default entries, and the other entries win over the expression.
func (m Map) around(whole String) hclwrite.Tokens {
	defaults, chosen := Map{}, Map{}
	for key, value := range m {
		switch {
		case isDefault(key, value):
			defaults[key] = value
		case key != keys.All:
			chosen[key] = value
		}
	}
	var parts []hclwrite.Tokens
	if len(defaults) > 0 {
		parts = append(parts, defaults.tokens())
	}
	parts = append(parts, whole.tokens())
	if len(chosen) > 0 {
		parts = append(parts, chosen.tokens())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return hclwrite.TokensForFunctionCall("merge", parts...)
}

// joinWholes keeps the expressions of both maps in merged, which has the entries of over laid on those of base.
func joinWholes(merged, base, over Map) {
	lower, inBase := base.whole()
	if upper, inOver := over.whole(); inBase && inOver {
		merged[keys.All] = String(Embed("merge(" + source(lower) + ", " + source(upper) + ")"))
	}
}
