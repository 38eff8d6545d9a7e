// Package golden holds the expected tree for each preset, each of the five bug
// reports, and a few wider profiles. Each folder's gkeform.yaml gives the files
// beside it. Run make golden after a deliberate change, and review the diff.
package golden
