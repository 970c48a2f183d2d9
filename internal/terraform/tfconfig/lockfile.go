package tfconfig

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	Constraints string           // the constraints under which the version was selected
	Hashes      []string
	Location    addrs.Location

	hashes *Argument
}

// ListsAllPlatforms reports whether the entry has the publisher's list of checksums, which comes from a registry. A
// mirror gives at most one zh: hash for each h1: hash.
func (l LockedProvider) ListsAllPlatforms() bool {
	zips := len(lists.Where(l.Hashes, func(hash string) bool { return strings.HasPrefix(hash, "zh:") }))
	return zips > len(l.Hashes)-zips
}

// WithHashes returns the lock file that the entry was parsed from, with more hashes in the entry. It formats the hashes
// as the engine does, and changes nothing else.
func (l LockedProvider) WithHashes(source []byte, added []string) ([]byte, error) {
	if l.hashes == nil {
		return nil, fmt.Errorf("%s has no list of hashes for %s", LockFile, l.Source.ForDisplay())
	}
	newline := "\n"
	if bytes.Contains(source, []byte("\r\n")) {
		newline = "\r\n"
	}
	list := []byte("[" + newline)
	for _, hash := range slices.Sorted(slices.Values(slices.Concat(l.Hashes, added))) {
		list = fmt.Appendf(list, "    %q,%s", hash, newline)
	}
	old := l.hashes.Expr.Range()
	return slices.Concat(source[:old.Start.Byte], list, []byte("  ]"), source[old.End.Byte:]), nil
}

var lockSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"source"}}}}

// LockedProviders returns the entries of the lock file in the file's order. The file may be missing.
func (c *Config) LockedProviders() []LockedProvider {
	source, _ := os.ReadFile(filepath.Join(c.dir, LockFile))
	return ParseLockFile(source, c.Root.openTofu)
}

// ParseLockFile returns the entries that can be read.
func ParseLockFile(source []byte, openTofu bool) []LockedProvider {
	content, _, _ := ParseFile(source, LockFile).PartialContent(lockSchema)
	return lists.Map(content.Blocks, func(block *hcl.Block) LockedProvider {
		body := newBody(block.Body, block.DefRange, source)
		selected, _ := version.NewVersion(body.Arguments["version"].Text())
		hashes, _ := body.Arguments["hashes"].Literal()
		return LockedProvider{
			Source: addrs.ParseProvider(block.Labels[0], openTofu), Version: selected,
			Constraints: body.Arguments["constraints"].Text(), Hashes: lists.Map(hashes.Items(), attr.Value.Text),
			Location: body.Location, hashes: body.Arguments["hashes"],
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

// ProviderVersion is like LockedVersion, for a type such as "vault". If several providers have that type, it uses the
// provider that the type implies.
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
