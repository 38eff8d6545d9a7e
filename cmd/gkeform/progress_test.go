package main

import (
	"strings"
	"testing"
)

func TestProgressCountsAndClears(t *testing.T) {
	var screen strings.Builder
	if (&app{stderr: &screen}).progress("Checked", 1000) != nil {
		t.Error("progress is shown without a terminal")
	}
	p := &progress{w: &screen, verb: "Checked", total: 2}
	p.step()
	p.step()
	if want := "\r\x1b[KChecked 1 of 2\r\x1b[K"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
