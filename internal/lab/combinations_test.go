package lab

import (
	"strconv"
	"testing"
)

// TestCombinations runs the cycle over the pairwise set: all of it in make lab, else the first two.
func TestCombinations(t *testing.T) {
	t.Parallel()
	Need(t, nil)
	texts := pairwiseProfiles()
	if !wide() {
		texts = texts[:2]
	}
	for i, text := range texts {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			t.Log(text)
			p, files := Generate(t, text)
			NewServer(t).Open(AnyEngine(), files).Cycle(p)
		})
	}
}
