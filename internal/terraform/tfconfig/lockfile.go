package tfconfig

import (
	"os"
	"path"
	"path/filepath"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
)

// LockFile is the name of the dependency lock file.
const LockFile = ".terraform.lock.hcl"

// ProviderVersion returns the version that the lock file selects for a provider
// type such as "vault", or nil if it has none.
func (c *Config) ProviderVersion(providerType string) *version.Version {
	source, _ := os.ReadFile(filepath.Join(c.dir, LockFile))
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"source"}}}}
	content, _, _ := parseFile(source, LockFile).PartialContent(schema)
	for _, block := range content.Blocks {
		if path.Base(block.Labels[0]) == providerType {
			selected, _ := version.NewVersion(newBody(block.Body, block.DefRange, source).Arguments["version"].Text())
			return selected
		}
	}
	return nil
}
