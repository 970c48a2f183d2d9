package tfconfig

import (
	"os"
	"path/filepath"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// LockFile is the name of the dependency lock file.
const LockFile = ".terraform.lock.hcl"

// A LockedProvider is one entry of the lock file.
type LockedProvider struct {
	Source      addrs.Provider
	Version     *version.Version // nil if it is malformed
	Constraints string           // those that the version was selected under
	Hashes      []string
	Location    addrs.Location
}

var lockSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"source"}}}}

// LockedProviders reads the lock file, which may be missing, in its own order.
func (c *Config) LockedProviders() []LockedProvider {
	source, _ := os.ReadFile(filepath.Join(c.dir, LockFile))
	content, _, _ := ParseFile(source, LockFile).PartialContent(lockSchema)
	return lists.Map(content.Blocks, func(block *hcl.Block) LockedProvider {
		body := newBody(block.Body, block.DefRange, source)
		selected, _ := version.NewVersion(body.Arguments["version"].Text())
		hashes, _ := body.Arguments["hashes"].Literal()
		return LockedProvider{
			Source: addrs.ParseProvider(block.Labels[0], c.Root.openTofu), Version: selected,
			Constraints: body.Arguments["constraints"].Text(), Hashes: lists.Map(hashes.Items(), attr.Value.Text),
			Location: body.Location,
		}
	})
}

// LockedVersion returns the version that the lock file selects for a provider,
// or nil if it has none.
func (c *Config) LockedVersion(source addrs.Provider) *version.Version {
	for _, locked := range c.LockedProviders() {
		if locked.Source == source {
			return locked.Version
		}
	}
	return nil
}

// ProviderVersion is LockedVersion for a type such as "vault". Among several
// providers of that type it takes the one that the type implies.
func (c *Config) ProviderVersion(providerType string) *version.Version {
	var selected *version.Version
	for _, locked := range c.LockedProviders() {
		config := addrs.ConfigOf(locked.Source)
		if config.Type == providerType && (selected == nil || config.Namespace == "") {
			selected = locked.Version
		}
	}
	return selected
}
