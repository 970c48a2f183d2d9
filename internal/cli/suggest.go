package cli

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/discover/roots"
	"tfrepair/internal/fix"
	"tfrepair/internal/repair"
	"tfrepair/internal/words"
)

// A commandLine is a tfrepair command for the user to copy, as quoted words.
type commandLine []string

// newCommandLine starts a command that works on a root.
func newCommandLine(root roots.Root, words ...string) commandLine {
	line := commandLine{"tfrepair", fix.Shell(words...)}
	if root.DataDir != "" {
		line = slices.Insert(line, 0, "TF_DATA_DIR="+fix.Shell(root.DataDir))
	}
	return line
}

func (c commandLine) String() string {
	return strings.Join(slices.DeleteFunc(c, func(word string) bool { return word == "" }), " ")
}

// flag adds the flag once for each value that is not empty.
func (c *commandLine) flag(name string, values ...string) {
	for _, value := range values {
		if value != "" {
			*c = append(*c, "--"+name, fix.Shell(value))
		}
	}
}

func (c *commandLine) toggle(name string, on bool) {
	if on {
		*c = append(*c, "--"+name)
	}
}

// assignment adds NAME=VALUE without the value, which may be a secret. A shell
// refuses the placeholder, so the command cannot run with a wrong value.
func (c *commandLine) assignment(flag, assignment string) {
	name, _, _ := strings.Cut(assignment, "=")
	*c = append(*c, "--"+flag, fix.Shell(name)+"=<value>")
}

// addRoot adds the flags that make another run use the same root, with the same inputs.
func (p *program) addRoot(c *commandLine, root roots.Root) {
	if root.Dir != "." {
		c.flag("chdir", root.Dir)
	}
	// The command may be copied from a CI job's report into a shell without the variable.
	c.flag("workspace", cmp.Or(root.Workspace, p.workspace, os.Getenv("TF_WORKSPACE")))
	for _, input := range p.inputsFor(root) {
		c.flag("var-file", input.File)
		if input.File == "" {
			c.assignment("var", input.Assignment)
		}
	}
	c.flag("terraform-bin", p.terraformBin)
	c.flag("terraform-version", p.terraformVersion)
	c.flag("terraform-mirror", withoutLogin(p.terraformMirror))
	c.flag("state-dir", p.stateDir)
	c.toggle("plaintext-backup", p.plaintextBackup)
}

// withoutLogin drops the user name and the password that a URL may hold.
func withoutLogin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	parsed.User = nil
	return parsed.String()
}

// addScan adds the flags that make another run report the same findings.
func (p *program) addScan(c *commandLine) {
	c.flag("target", p.targets...)
	if p.logFile == "-" {
		*c = append(*c, "--log <file>")
	} else {
		c.flag("log", p.logFile)
	}
	c.toggle("destroy", p.destroy)
	c.flag("pair", words.Of(p.pairs)...)
	c.toggle("adopt", p.adopt)
	c.toggle("unmanaged", p.unmanaged)
	if p.expiryWindow > 0 {
		c.flag("expiry-window", p.expiryWindow.String())
	}
	if p.parallelism > 0 {
		c.flag("parallelism", strconv.Itoa(p.parallelism))
	}
	if p.lockTimeout > 0 {
		c.flag("lock-timeout", p.lockTimeout.String())
	}
}

func (p *program) addBackend(c *commandLine, root roots.Root) {
	for _, setting := range slices.Concat(root.BackendConfig, p.backendConfig) {
		if strings.Contains(setting, "=") {
			c.assignment("backend-config", setting)
		} else {
			c.flag("backend-config", setting)
		}
	}
}

// fixCommand returns the command that runs one offer of a finding, or "" if the fix must be made by hand.
func (p *program) fixCommand(t *target, f repair.Finding, i int) string {
	offer := f.Offers[i]
	if offer.Manual {
		return ""
	}
	// --use selects the first fix of a kind. Only the app can select a later fix of that kind.
	unattended := slices.IndexFunc(f.Offers, func(o repair.Offer) bool { return o.Kind == offer.Kind }) == i
	unattended = unattended && !offer.Guess
	if !unattended {
		return append(p.offerCommand(t, offer, nil, f.ID()), " # then choose this fix in the app").String()
	}
	var use fix.Kind
	if i > 0 || offer.OnRequest || offer.Failed {
		use = offer.Kind
	}
	return p.offerCommand(t, offer, fixFlags(use, offer.Risk), f.ID()).String()
}

// groupCommand returns the command that runs an offer for all the findings that it applies to, or "" if the fix
// must be made by hand.
func (p *program) groupCommand(t *target, offer repair.GroupOffer, only []string) string {
	if offer.Manual {
		return ""
	}
	return p.offerCommand(t, offer.Offer, fixFlags(offer.Use, offer.Risk), only...).String()
}

// fixFlags returns the flags that let --fix run a fix with this risk. use is "" for the recommended fix.
func fixFlags(use fix.Kind, risk fix.Risk) commandLine {
	c := commandLine{"--fix"}
	c.flag("use", string(use))
	if risk > fix.Safe {
		c.flag("allow", risk.String())
	}
	return c
}

// offerCommand returns a command that reports the same offer again. With no flags, the command opens the app.
func (p *program) offerCommand(t *target, offer repair.Offer, flags commandLine, only ...string) commandLine {
	root := t.home
	if offer.SpansRoots {
		root = p.startingRoot(t)
	}
	c := append(newCommandLine(root), flags...)
	if len(flags) > 0 && !offer.SpansRoots {
		c.flag("from", p.from) // without it, a restore would choose another version
	}
	c.flag("only", only...)
	c.toggle("recursive", offer.SpansRoots)
	p.addRoot(&c, root)
	p.addScan(&c)
	if offer.Initialises {
		p.addBackend(&c, t.home)
	}
	return c
}

// startingRoot returns the root that the flags of a command for the whole run describe.
func (p *program) startingRoot(first *target) roots.Root {
	if p.recursive {
		return roots.Root{Dir: cmp.Or(p.chdir, ".")}
	}
	return first.home
}

// adoptCommand returns the command of this check, with --adopt added.
func (p *program) adoptCommand(first *target) string {
	root := p.startingRoot(first)
	c := newCommandLine(root, "check", "--adopt")
	c.toggle("recursive", p.recursive)
	p.addRoot(&c, root)
	p.addScan(&c)
	return c.String()
}

// approveCommand returns the command that runs what this dry run showed.
func (p *program) approveCommand(first *target, digest string) string {
	root := p.startingRoot(first)
	c := newCommandLine(root, "--fix", "--expect", digest)
	c.flag("use", string(p.policy.Use))
	c.flag("attribute", p.policy.Attributes...)
	c.flag("from", p.from)
	if p.policy.Allow > fix.Safe {
		c.flag("allow", p.policy.Allow.String())
	}
	c.flag("only", p.only...)
	c.flag("ignore", p.ignore...)
	c.toggle("recursive", p.recursive)
	p.addRoot(&c, root)
	p.addScan(&c)
	c.toggle("init", p.init)
	p.addBackend(&c, root)
	return c.String()
}

func (p *program) undoCommandLine(t *target, id string) string {
	c := newCommandLine(t.home, "undo", id)
	p.addRoot(&c, t.home)
	return c.String()
}
