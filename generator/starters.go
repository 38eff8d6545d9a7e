package generator

import (
	"bytes"
	"sync"
	"text/template"

	"github.com/gkeform/gkeform/profiles"
	"github.com/gkeform/gkeform/templates"
)

// Starters returns the files that a new folder begins with and that then belong
// to the user: a .gitignore, and a README fitted to the profile.
func Starters(p *profiles.Profile) ([]File, error) {
	page, err := readmeTemplate()
	if err != nil {
		return nil, err
	}
	var readme bytes.Buffer
	err = page.Execute(&readme, readmeFacts{
		Name: p.Name, Project: p.Project, Location: p.Location,
		Access: string(p.ControlPlane.Access), Connect: connectCommand(p),
		Autopilot: p.Mode == profiles.Autopilot, Protected: p.DeletionProtection,
		NAT: p.Network.Created() && p.Network.PrivateNodes, SecretsKey: p.Encryption.SecretsKey != "",
		Roles: applierRoles(p),
	})
	if err != nil {
		return nil, err
	}
	return []File{
		{Path: ".gitignore", Content: []byte(templates.Gitignore), Starter: true},
		{Path: "README.md", Content: readme.Bytes(), Starter: true},
	}, nil
}

var readmeTemplate = sync.OnceValues(func() (*template.Template, error) {
	return template.New("README.md").Parse(templates.Readme)
})

// readmeFacts is what the README says. Its strings are identifiers that the
// profile has checked, so they need no escaping.
type readmeFacts struct {
	Name, Project, Location, Access, Connect string
	Autopilot, Protected, NAT, SecretsKey    bool
	Roles                                    []applierRole
}

// applierRole is a role that whoever runs terraform apply must have.
type applierRole struct{ Name, On, Purpose string }

func applierRoles(p *profiles.Profile) []applierRole {
	const project = "the project"
	roles := []applierRole{
		{"roles/container.admin", project, "manage the cluster"},
		{"roles/serviceusage.serviceUsageAdmin", project, "enable APIs"},
		{"roles/compute.viewer", project, "read the network and the nodes' instance groups"},
	}
	if p.Network.HostProject != "" {
		host := "`" + p.Network.HostProject + "`"
		roles = append(roles,
			applierRole{"roles/compute.networkAdmin", host, "let GKE use the subnet"},
			applierRole{"roles/resourcemanager.projectIamAdmin", host, "grant GKE its roles in the host project"})
	} else if p.Network.Created() || p.ControlPlane.SubnetCIDR != "" {
		roles = append(roles, applierRole{"roles/compute.networkAdmin", project, "create the network's resources"})
	}
	if account := p.Nodes.ServiceAccount; account == "create" {
		roles = append(roles,
			applierRole{"roles/iam.serviceAccountAdmin", project, "create the nodes' account"},
			applierRole{"roles/resourcemanager.projectIamAdmin", project, "grant that account its role"},
			applierRole{"roles/iam.serviceAccountUser", project, "run nodes as that account"})
	} else {
		roles = append(roles, applierRole{"roles/iam.serviceAccountUser", "`" + account + "`", "run nodes as that account"})
	}
	if key := p.Encryption.SecretsKey; key != "" {
		roles = append(roles, applierRole{"roles/cloudkms.admin", "`" + key + "`", "let GKE use the key"})
	}
	return roles
}
