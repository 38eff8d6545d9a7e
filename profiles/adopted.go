package profiles

import (
	"maps"
	"slices"
	"strings"
)

// Adopted says what existed before gkeform managed it.
type Adopted struct {
	// The node pools that existed, by their keys under pools. They are imported; any other pool is new, and gets the usual defaults.
	Pools []string `yaml:"pools" format:"pool"`
}

// Adopts reports whether a pool existed before the cluster was adopted.
func (p *Profile) Adopts(pool string) bool {
	return p.Adopted != nil && slices.Contains(p.Adopted.Pools, pool)
}

// unmanaged reports whether an adopted pool leaves a key to its live value.
func (p *Profile) unmanaged(poolPath, key string) bool {
	return p.Adopts(strings.TrimPrefix(poolPath, "pools.")) && !p.Chosen(poolPath+"."+key)
}

// defaultAdoptedAccounts keeps an adopted cluster from creating an account.
func (p *Profile) defaultAdoptedAccounts() {
	if p.Adopted == nil {
		return
	}
	if !p.Given("nodes.service_account") {
		p.Nodes.ServiceAccount = DefaultAccount
	}
	for name, pool := range p.Pools {
		if !p.Given("pools." + name + ".service_account") {
			pool.ServiceAccount = DefaultAccount
			p.Pools[name] = pool
		}
	}
}

func (r *report) checkAdopted() {
	p := r.profile
	account := func(path, value string, isNewPool bool) {
		switch {
		case p.Adopted == nil && value == DefaultAccount && len(p.Nodes.Registries) > 0:
			r.cannotWrite(path, "nodes.registries grants nothing to the Compute Engine default account", "write create, or the address of an account")
		case isNewPool && value == DefaultAccount && !p.Chosen(path):
			r.cannotWrite(path, "a new pool of an adopted cluster needs service_account", "write create, or the address of an account")
		}
	}
	account("nodes.service_account", p.Nodes.ServiceAccount, false)
	for _, name := range slices.Sorted(maps.Keys(p.Pools)) {
		account("pools."+name+".service_account", p.Pools[name].ServiceAccount, !p.Adopts(name))
	}
	if p.Adopted == nil {
		return
	}
	if p.Network.Created() {
		r.cannotWrite("network.name", "an adopted cluster is in an existing network", "add network.name and network.subnet")
	}
	for _, path := range []string{"control_plane.access", "network.private_nodes"} {
		if !p.Given(path) && len(p.origins) > 0 { // the connect command and new pools follow these
			r.cannotWrite(path, path+" is missing, and an adopted cluster gets no default", "add it, with the value that the cluster has")
		}
	}
	for _, name := range p.Adopted.Pools {
		size := "pools." + name + ".size"
		_, limitsInExtra := p.Pools[name].Extra["autoscaling"]
		if p.Chosen(size+".spread") && !p.Chosen(size+".min") && !p.Chosen(size+".max") && !limitsInExtra {
			r.cannotWrite(size+".spread", "spread needs the pool's limits, and an adopted pool gets no default", "add min and max, with the values that the pool has")
		}
	}
	for path, given := range map[string]bool{
		"control_plane.subnet_cidr": p.ControlPlane.SubnetCIDR != "",
		"network.firewall_rights":   p.Network.FirewallRights,
		"network.grants":            p.Network.Grants == GrantsHost,
	} {
		if given {
			r.cannotWrite(path, path+" sets up the network of a new cluster, and this one is adopted", "remove it, and keep that resource in a .tf file of your own")
		}
	}
	accounts := []string{p.Nodes.ServiceAccount}
	for _, pool := range p.Pools {
		accounts = append(accounts, pool.ServiceAccount)
	}
	if len(p.Nodes.Registries) > 0 && !slices.ContainsFunc(accounts, func(account string) bool { return account != DefaultAccount }) {
		r.cannotWrite("nodes.registries", "nodes.registries grants nothing to the Compute Engine default account", "give the pools a service_account")
	}
}
