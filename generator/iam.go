package generator

import (
	"github.com/gkeform/gkeform/internal/tf"
	"github.com/gkeform/gkeform/profiles"
)

// grant is one *_iam_member resource. Bindings and policies are never written:
// they would take roles away from others.
type grant struct {
	address tf.Ref
	item    tf.Item
	// toAgent marks a grant whose member holds the project's number.
	toAgent bool
}

// member is who a grant is for.
type member struct {
	value tf.Value
	agent bool
}

func serviceAgent(prefix, domain string) member {
	return member{tf.Join{tf.String("serviceAccount:" + prefix), projectRef.Get("number"), tf.String("@" + domain)}, true}
}

func gkeAgent() member {
	return serviceAgent("service-", "container-engine-robot.iam.gserviceaccount.com")
}

func apisAgent() member { return serviceAgent("", "cloudservices.gserviceaccount.com") }

// newGrant gives role to who on a resource of the kind, which the target arguments name.
func newGrant(kind, name string, target tf.Item, role string, who member, more ...tf.Item) grant {
	address := tf.Ref("google_" + kind + "_iam_member").Get(name)
	return grant{address, tf.Resource(address, target, tf.Attr("role", role), tf.Expr("member", who.value), tf.Group(more...)), who.agent}
}

func (g grant) avoids(id, reason string) grant {
	g.item = g.item.Avoids(id, reason)
	return g
}

// clusterGrants returns the grants that must be in place before the cluster is requested.
func (r *root) clusterGrants() []grant {
	var grants []grant
	if r.createsAccount() {
		grants = append(grants, newGrant("project", "nodes", tf.Attr("project", r.Project),
			"roles/container.defaultNodeServiceAccount", member{value: accountRef.Get("member")}, dependsOn(projectsAPI.ref(), containerAPI.ref())).
			avoids("node-sa-missing-role", "The least that nodes need to write logs and metrics"))
	}
	if key := r.Encryption.SecretsKey; key != "" {
		grants = append(grants, keyGrant("secrets", key, gkeAgent()).avoids("kms-secrets-grant-missing", "GKE's service agent encrypts Secrets with the key"))
	}
	return append(grants, r.hostGrants()...)
}

func keyGrant(name, key string, who member) grant {
	return newGrant("kms_crypto_key", name, tf.Attr("crypto_key_id", key), "roles/cloudkms.cryptoKeyEncrypterDecrypter", who,
		tf.Block("lifecycle", tf.Attr("create_before_destroy", true).Note("Keeps the old key usable until the cluster has moved off it")),
		dependsOn(kmsAPI.ref()),
	)
}

// hostGrants lets GKE's service agents use a Shared VPC.
func (r *root) hostGrants() []grant {
	host := r.Network.HostProject
	if host == "" {
		return nil
	}
	grants := []grant{
		newGrant("project", "host_service_agent", tf.Attr("project", host), "roles/container.hostServiceAgentUser", gkeAgent(), dependsOn(hostAPIRef)).
			avoids("shared-vpc-iam-missing", "GKE's service agents need this and the subnet grants below"),
	}
	for _, subnet := range []struct{ label, name string }{{"subnet", r.Network.Subnet}, {"endpoint_subnet", r.ControlPlane.Subnet}} {
		if subnet.name == "" {
			continue
		}
		target := tf.Group(tf.Attr("project", host), tf.Attr("region", r.Region()), tf.Attr("subnetwork", subnet.name))
		grants = append(grants,
			newGrant("compute_subnetwork", subnet.label+"_gke_agent", target, "roles/compute.networkUser", gkeAgent()),
			newGrant("compute_subnetwork", subnet.label+"_apis_agent", target, "roles/compute.networkUser", apisAgent()),
		)
	}
	return grants
}

func (r *root) iam() tf.Item {
	var grants []tf.Item
	needsNumber := false
	for _, g := range r.grants {
		grants = append(grants, g.item)
		needsNumber = needsNumber || g.toAgent
	}
	return tf.Group(
		tf.If(needsNumber, tf.Resource(projectRef,
			tf.Attr("project_id", r.Project),
			dependsOn(projectsAPI.ref(), computeAPI.ref(), containerAPI.ref()),
		).Avoids("api-not-enabled-first", "Service agents are named after the project's number, and exist once their APIs are on")),
		tf.If(r.createsAccount(), tf.Resource(accountRef,
			tf.Attr("account_id", accountID(r.Name, "nodes")),
			tf.Attr("project", r.Project),
			tf.Attr("display_name", "GKE nodes of "+r.Name),
			dependsOn(iamAPI.ref()),
		)),
		tf.Group(grants...),
	)
}

func (r *root) createsAccount() bool {
	for _, pool := range r.Pools {
		if pool.ServiceAccount == profiles.CreateAccount {
			return true
		}
	}
	return r.Nodes.ServiceAccount == profiles.CreateAccount
}

func accountEmail(account string) tf.Value {
	if account == profiles.CreateAccount {
		return accountRef.Get("email")
	}
	return tf.String(account)
}

// identity makes nodes run as the account. With the widest scope, its roles alone decide what they may do.
func identity(account string) tf.Item {
	return tf.Group(
		tf.Expr("service_account", accountEmail(account)),
		tf.Expr("oauth_scopes", tf.Strings("https://www.googleapis.com/auth/cloud-platform")),
	)
}
