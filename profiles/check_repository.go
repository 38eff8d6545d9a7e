package profiles

import (
	"fmt"
	"strings"
)

// maxCalledWorkflows is how many workflows one may call (docs.github.com/en/actions/reference/workflows-and-actions/reusing-workflow-configurations).
const maxCalledWorkflows = 50

func (r *report) checkRepository() {
	github := r.profile.CI.GitHub
	if github == nil {
		return
	}
	if r.profile.Terraform.State == nil && r.sound("terraform") {
		r.cannotWrite("ci.github", "a pipeline cannot keep its state in a local file", "add terraform: {state: {bucket: example-tfstate}}")
	}
	if count := len(r.profile.Environments); !github.Gate.UsesEnvironments() && count > maxCalledWorkflows {
		r.cannotWrite("ci.github.gate", fmt.Sprintf("this gate calls a workflow for each of the %d environments, and GitHub's limit is %d", count, maxCalledWorkflows),
			"set gate: both, or split the environments among repositories")
	}
	if strings.Contains(github.Install, "${{") {
		r.cannotWrite("ci.github.install", "GitHub would evaluate ${{ }} before the shell sees the command",
			"use a shell variable, and set it under env in the workflows")
	}
}
