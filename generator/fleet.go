package generator

import (
	"github.com/gkeform/gkeform/internal/tf"
)

// foreignFleet returns the fleet's host project if it is not the cluster's own.
func (r *root) foreignFleet() string {
	if r.Fleet == nil || r.Fleet.Project == r.Project {
		return ""
	}
	return r.Fleet.Project
}

func (r *root) fleet() tf.Item {
	if r.Fleet == nil {
		return nil
	}
	return tf.Block("fleet", tf.Attr("project", r.Fleet.Project))
}

// fleetGrants let the service agent of a fleet in another project manage the cluster.
func (r *root) fleetGrants() []grant {
	if r.foreignFleet() == "" {
		return nil
	}
	agent := serviceAgent(fleetProjectRef, "service-", "gcp-sa-gkehub.iam.gserviceaccount.com")
	return []grant{
		projectGrant("fleet_agent", r.Project, "roles/gkehub.serviceAgent", agent),
		projectGrant("fleet_cross_project", r.Project, "roles/gkehub.crossProjectServiceAgent", agent),
	}
}
