package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"

	"tfrepair/internal/lab"
)

type bench struct {
	t       lab.T
	shrink  int
	healthy map[int]*lab.Stack // by size
	renamed map[int]*lab.Stack
}

// A team is one mount and nine policies.
const (
	policies = 9
	teamSize = policies + 1
	policy   = `path "secret/*" { capabilities = ["read"] }`
)

func (b *bench) size(full int) int { return max(teamSize, full/b.shrink) }

func team(i int) string { return fmt.Sprint("team-", i) }

func mountBlock(name string) string {
	return fmt.Sprintf("resource \"vault_mount\" %q {\n  path = %[1]q\n  type = \"kv\"\n}\n\n", name)
}

func teamBlocks(name string) string {
	return mountBlock(name) + fmt.Sprintf(
		"resource \"vault_policy\" %q {\n  count  = %d\n  name   = \"%[1]s-${count.index}\"\n  policy = %[3]q\n}\n\n",
		name, policies, policy)
}

// newStack gives up the lab's savings, so that Terraform costs what it costs users.
func (b *bench) newStack(vault *lab.Vault, config string) *lab.Stack {
	stack := lab.NewStack(b.t, lab.Main(config), vault, lab.NoInit, lab.ReleasedProviders,
		lab.Env{"TF_DISABLE_PLUGIN_TLS": "", "TF_LOG_SDK": ""})
	stack.Link(lab.Tool(b.t, stack.Engine.Tool))
	stack.Terraform("init").WantExit(0)
	return stack
}

func (b *bench) terraform(stack *lab.Stack, args ...string) *exec.Cmd {
	return stack.Program(lab.Tool(b.t, stack.Engine.Tool), args...)
}

func (b *bench) orphanedStack(mounts int) *lab.Stack {
	vault := lab.StartVault(b.t)
	var config strings.Builder
	for i := range mounts {
		vault.Write("sys/mounts/"+team(i), lab.Data{"type": "kv"})
		config.WriteString(mountBlock(team(i)))
	}
	return b.newStack(vault, config.String())
}

func (b *bench) healthyStack(resources int) *lab.Stack {
	if b.healthy[resources] == nil {
		b.healthy[resources] = b.newHealthyStack(resources)
	}
	return b.healthy[resources]
}

// newHealthyStack applies one team, creates the others in Vault directly, and copies the
// first one's state for them. An apply rewrites the state after every resource, and
// would take hours at the largest size.
func (b *bench) newHealthyStack(resources int) *lab.Stack {
	vault := lab.StartVault(b.t)
	config := []string{teamBlocks(team(0))}
	stack := b.newStack(vault, config[0])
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
	stack.Write("terraform.tfstate", b.multiply(stack.Read("terraform.tfstate"), len(config), vault.Mounts()))
	return stack
}

// multiply turns the state of one team into that of many.
func (b *bench) multiply(state string, teams int, accessors map[string]string) string {
	var file map[string]json.RawMessage
	b.must(json.Unmarshal([]byte(state), &file))
	first := strings.Trim(string(file["resources"]), "[]")
	copies := make([]string, teams)
	for i := range copies {
		copies[i] = strings.NewReplacer(team(0), team(i), accessors[team(0)], accessors[team(i)]).Replace(first)
	}
	file["resources"] = json.RawMessage("[" + strings.Join(copies, ",") + "]")
	text, err := json.MarshalIndent(file, "", "  ")
	b.must(err)
	return string(text)
}

func (b *bench) must(err error) {
	if err != nil {
		b.t.Fatalf("%v", err)
	}
}
