package profiles

// repositoryFault is formatProblem for the formats of state and CI.
func repositoryFault(format, _ string) fault {
	switch format {
	case "bucket", "prefix", "bucket-location", "repository", "digits", "branch", "environment":
		return fault{}
	}
	panic("no such format: " + format)
}
