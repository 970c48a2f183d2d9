package vaultapi

import (
	"context"
	"fmt"
	"path"
	"strings"

	"tfrepair/internal/words"
)

// maxFolders bounds the LIST calls spent on counting one tree of secrets or leases.
const maxFolders = 50

// Contents is what the checks of one mount found.
type Contents struct {
	Counts     []Count // only the counts above zero
	Config     ConfigState
	Unanswered []error // the checks that could not be made
}

// A ConfigState says whether a config has been written to a mount.
type ConfigState int

// A mount with several config endpoints is in the highest state of any.
const (
	ConfigNone    ConfigState = iota // the mount's type has no config that can be read
	ConfigMissing                    // Vault says that none was written
	ConfigUnknown                    // Vault did not answer
	ConfigWritten
)

// A Count is the number of things of one kind in a mount.
type Count struct {
	Noun    string // singular: "secret", "lease"
	N       int
	AtLeast bool // counting stopped early
}

// String renders the count for people: "1 role", "at least 200 secrets".
func (c Count) String() string {
	text := words.Count(c.N, c.Noun)
	if c.AtLeast {
		return "at least " + text
	}
	return text
}

// Empty reports whether every check was answered and found nothing.
func (c Contents) Empty() bool { return !c.Holds() && len(c.Unanswered) == 0 }

// Holds reports whether any check found something.
func (c Contents) Holds() bool { return c.Config == ConfigWritten || len(c.Counts) > 0 }

// Contents looks for anything that would be lost with the mount. It never
// fails: a check that fails is added to Unanswered. aliases is asked only about an auth
// mount; it is a parameter so that many mounts can share one call of Aliases.
func (c *Client) Contents(ctx context.Context, m Mount, aliases func() ([]Alias, error)) Contents {
	var found Contents
	l, known := layoutOf(m)
	if !known {
		found.unanswered(fmt.Errorf("tfrepair cannot inspect the content of a mount of type %s", m.Type))
	}
	if m.Table == Audit {
		return found
	}
	if l.unreadable != "" {
		found.unanswered(fmt.Errorf("a %s mount does not show %s", m.Type, l.unreadable))
	}
	for _, s := range l.config {
		state, err := c.configState(ctx, m, s)
		found.Config = max(found.Config, state)
		found.unanswered(err)
	}
	for _, s := range l.lists {
		found.add(c.count(ctx, path.Join(m.FullPath(), s.path), s.noun))
	}
	// Tokens and leases outlive the role that they came from.
	found.add(c.count(ctx, "sys/leases/lookup/"+m.FullPath(), "lease"))
	if m.Table == Auth {
		// A login with a batch token leaves no lease, only an alias.
		all, err := aliases()
		bound := Count{Noun: "alias"}
		for _, alias := range all {
			if alias.MountAccessor == m.Accessor {
				bound.N++
			}
		}
		found.add(bound, err)
	}
	return found
}

func (c *Contents) add(count Count, err error) {
	if count.N > 0 {
		c.Counts = append(c.Counts, count)
	}
	c.unanswered(err)
}

func (c *Contents) unanswered(err error) {
	if err != nil {
		c.Unanswered = append(c.Unanswered, err)
	}
}

func (c *Client) configState(ctx context.Context, m Mount, s setting) (ConfigState, error) {
	data, err := c.Read(ctx, m.FullPath()+"/"+s.path)
	switch {
	case s.unset != "" && says(err, s.unset):
		return ConfigMissing, nil
	case err != nil:
		return ConfigUnknown, err
	case s.blank == nil && !data.IsNull():
		return ConfigWritten, nil
	}
	for name, blank := range s.blank {
		if value := data.Get(name); !value.IsNull() && value.Text() != blank {
			return ConfigWritten, nil
		}
	}
	return ConfigMissing, nil
}

// count counts the keys under root, breadth first. Vault has no empty folders,
// so a folder that is not opened counts as one key.
func (c *Client) count(ctx context.Context, root, noun string) (Count, error) {
	count := Count{Noun: noun}
	folders := []string{root}
	for opened := 0; len(folders) > 0 && opened < maxFolders; opened++ {
		folder := folders[0]
		found, err := c.List(ctx, folder)
		if err != nil && opened == 0 {
			return count, err
		} else if err != nil {
			break
		}
		folders = folders[1:]
		for _, key := range found {
			if strings.HasSuffix(key, "/") {
				folders = append(folders, path.Join(folder, key))
			} else {
				count.N++
			}
		}
	}
	count.N += len(folders)
	count.AtLeast = len(folders) > 0
	return count, nil
}
