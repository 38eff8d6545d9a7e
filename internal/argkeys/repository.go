package argkeys

// Repository returns the keys that have one value for all environments.
func Repository() [][]string {
	return [][]string{
		{"ci"}, {"terraform", "engine"}, {"terraform", "provider"},
		{"terraform", "state", "bucket"}, {"terraform", "state", "project"}, {"terraform", "state", "location"},
	}
}
