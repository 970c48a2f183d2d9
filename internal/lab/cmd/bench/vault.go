package main

import (
	"fmt"
	"strings"

	"tfrepair/internal/lab"
)

// A team is one mount and nine policies.
const (
	policies = 9
	teamSize = policies + 1
	policy   = `path "secret/*" { capabilities = ["read"] }`
)

func team(i int) string { return fmt.Sprint("team-", i) }

func mountBlock(name string) string {
	return fmt.Sprintf("resource \"vault_mount\" %q {\n  path = %[1]q\n  type = \"kv\"\n}\n\n", name)
}

func teamBlocks(name string) string {
	return mountBlock(name) + fmt.Sprintf(
		"resource \"vault_policy\" %q {\n  count  = %d\n  name   = \"%[1]s-${count.index}\"\n  policy = %[3]q\n}\n\n",
		name, policies, policy)
}

// vaultChanges makes two creates and one update pending.
var vaultChanges = lab.Files{
	"pending.tf":          mountBlock("new-a") + mountBlock("new-b"),
	"pending_override.tf": `resource "vault_mount" "team-0" { description = "changed" }`,
}

// A vaultStack is a stack of teams, with its server.
type vaultStack struct {
	*lab.Stack
	vault  *lab.Vault
	broken int // the number of teams that a repair row has used
}

func (b *bench) healthyStack(resources int) *vaultStack {
	if b.healthy[resources] == nil {
		b.healthy[resources] = b.newHealthyStack(resources)
	}
	return b.healthy[resources]
}

// newHealthyStack applies one team, creates the others in Vault directly, and copies the
// first team's state for them. An apply rewrites the state after every resource, and
// would take hours at the largest size.
func (b *bench) newHealthyStack(resources int) *vaultStack {
	vault := lab.StartVault(b.t)
	config := []string{teamBlocks(team(0))}
	stack := b.newStack(lab.Main(config[0]), vault)
	stack.Apply()
	stack.Apply("-refresh-only")

	for i := 1; i < resources/teamSize; i++ {
		config = append(config, teamBlocks(team(i)))
		vault.Write("sys/mounts/"+team(i), lab.Data{"type": "kv"})
		for j := range policies {
			vault.Write(fmt.Sprint("sys/policies/acl/", team(i), "-", j), lab.Data{"policy": policy})
		}
	}
	stack.Write("main.tf", strings.Join(config, ""))
	accessors := vault.Mounts()
	state := b.multiply(stack.Read("terraform.tfstate"), []string{"resources"}, len(config),
		func(i int) *strings.Replacer {
			return strings.NewReplacer(team(0), team(i), accessors[team(0)], accessors[team(i)])
		})
	stack.Write("terraform.tfstate", b.indent(state))
	return &vaultStack{Stack: stack, vault: vault}
}
