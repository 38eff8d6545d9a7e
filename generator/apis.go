package generator

import (
	"slices"

	"github.com/gkeform/gkeform/internal/tf"
)

// api is the first part of a Google API's name. Each is a resource of its own,
// so that what waits for one API is not disturbed when another is added.
type api string

const (
	computeAPI   api = "compute"
	containerAPI api = "container"
	iamAPI       api = "iam"
	kmsAPI       api = "cloudkms"
	projectsAPI  api = "cloudresourcemanager"
)

// hostAPIRef is the GKE API in a Shared VPC's host project.
const hostAPIRef tf.Ref = "google_project_service.host_container"

func (a api) ref() tf.Ref { return tf.Ref("google_project_service").Get(string(a)) }

func (a api) enable(address tf.Ref, project string) tf.Item {
	return tf.Resource(address,
		tf.Attr("project", project),
		tf.Attr("service", string(a)+".googleapis.com"),
		tf.Attr("disable_on_destroy", false),
	)
}

func (r *root) neededAPIs() []api {
	apis := []api{computeAPI, containerAPI}
	if len(r.grants) > 0 {
		apis = append(apis, projectsAPI)
	}
	if r.createsAccount() {
		apis = append(apis, iamAPI)
	}
	if r.Encryption.SecretsKey != "" {
		apis = append(apis, kmsAPI)
	}
	slices.Sort(apis)
	return apis
}

func (r *root) apis() tf.Item {
	items := []tf.Item{tf.Comment("Others may rely on these APIs, so destroying leaves them on (api-disabled-on-destroy)")}
	for _, a := range r.neededAPIs() {
		items = append(items, a.enable(a.ref(), r.Project))
	}
	if host := r.Network.HostProject; host != "" {
		items = append(items, containerAPI.enable(hostAPIRef, host).Avoids("shared-vpc-iam-missing", "The host project needs the GKE API too"))
	}
	return tf.Group(items...)
}

func dependsOn(refs ...tf.Ref) tf.Item {
	return tf.Group(tf.Gap(), tf.Some("depends_on", tf.ListOf(refs)))
}
