package setup

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/cliconfig"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// A mismatch is a provider whose package for this platform has none of the hashes in the lock file.
type mismatch struct {
	tfconfig.LockedProvider
	source cliconfig.Source
	// sign is the evidence for the mismatch.
	sign string
	// altered is set if the lock file has a hash for this platform, and the package does not match it.
	altered bool
}

func (m mismatch) name() string { return m.Source.ForDisplay() + " " + m.Version.String() }

var (
	// The engine calls a package "current" if it came as a zip file, and "local" if not.
	refusedPackage = regexp.MustCompile(`the (current|local) package for (\S+ \S+) doesn't match any of the checksums`)
	cachedPackage  = regexp.MustCompile(`the (cached) package for (\S+ \S+) \(in `)
)

// packagesIn returns the engine's word for each "SOURCE VERSION" that the texts complain of.
func packagesIn(pattern *regexp.Regexp, texts []string) map[string]string {
	packages := map[string]string{}
	for _, match := range pattern.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		packages[match[2]] = match[1]
	}
	return packages
}

func isRefusedPackage(d tfdiags.Diagnostic) bool { return refusedPackage.MatchString(d.Text()) }

// RefusesPackages reports whether init has failed only on packages, for reasons that a diagnosis can name.
func RefusesPackages(errs tfdiags.Diagnostics) bool {
	return len(errs) > 0 && !slices.ContainsFunc(errs, func(d tfdiags.Diagnostic) bool {
		return !isRefusedPackage(d) && !noPackage.MatchString(d.Text())
	})
}

// lockFileDigest is the Basis of the init fix. It ties a failure of init to one version of the lock file.
func lockFileDigest(pass *detect.Pass) string {
	content, _ := os.ReadFile(filepath.Join(pass.Dir, tfconfig.LockFile)) // there may be none
	sum := sha256.Sum256(content)
	return fmt.Sprintf("lock file %x", sum[:8])
}

// initErrors returns what init has said: just now, in the log, and when a fix last ran it on this lock file.
func initErrors(pass *detect.Pass) []string {
	texts := lists.Map(slices.Concat(pass.InitErrors, pass.LoggedErrors()), tfdiags.Diagnostic.Text)
	if last, ok := pass.LastFix(fix.KindInit); ok && last.Basis == lockFileDigest(pass) {
		texts = append(texts, last.Error)
	}
	return texts
}

// findMismatches downloads nothing. It hashes a package that is on this machine, and relies on the engine's
// errors for any other package. The error says why the CLI configuration cannot be read.
func findMismatches(pass *detect.Pass) ([]mismatch, error) {
	refused := packagesIn(refusedPackage, initErrors(pass))
	cached := packagesIn(cachedPackage, lists.Map(pass.Plan.Diagnostics.Errors(), tfdiags.Diagnostic.Text))
	selections, cli := pass.Selections(), pass.CLIConfig()
	methods, err := cli.Methods()
	var found []mismatch
	for _, locked := range pass.Config.LockedProviders() {
		needed := slices.ContainsFunc(selections, func(s terraform.Selection) bool { return s.Source == locked.Source })
		if !needed || locked.Version == nil || len(locked.Hashes) == 0 {
			continue
		}
		version := locked.Version.String()
		key := locked.Source.String() + " " + version
		installed := disk.Exists(
			filepath.Join(pass.DataDir, "providers", locked.Source.String(), version, pass.Platform))
		if installed && cached[key] == "" {
			continue
		}
		m := mismatch{LockedProvider: locked}
		m.source, _ = cli.Source(methods, locked.Source, version, pass.Platform)
		switch {
		case m.source.Path != "":
			m.compare(installed)
		case refused[key] == "current", refused[key] != "" && !locked.ListsAllPlatforms():
			m.sign, m.altered = "init has refused its package", locked.ListsAllPlatforms()
		case installed && (m.source.Kind == cliconfig.Direct || !locked.ListsAllPlatforms() && m.source.Kind != ""):
			m.sign = "the installed package matches none of them"
		}
		if m.sign != "" {
			found = append(found, m)
		}
	}
	return found, err
}

// compare checks a package in a mirror on this machine. Once the package is installed, only an h1: hash can verify it.
func (m *mismatch) compare(installed bool) {
	h1, zh, err := m.source.Hashes()
	listed := slices.Contains(m.Hashes, zh)
	if err != nil || slices.Contains(m.Hashes, h1) || listed && !installed {
		return // init says why a package cannot be read
	}
	m.sign = fmt.Sprintf("%s has %s", m.source.Path, h1)
	m.altered = m.source.Packed() && m.ListsAllPlatforms() && !listed
}

// blameChecksums rewrites a finding so that it names the lock file's hashes, if
// they are the reason why init cannot help.
func blameChecksums(pass *detect.Pass, finding *detect.Finding) {
	mismatches, unreadable := findMismatches(pass)
	if len(mismatches) == 0 {
		return
	}
	names := words.Few(lists.Map(mismatches, mismatch.name), detect.MaxListed)
	finding.Title, finding.Location = "Hashes of another platform", mismatches[0].Location
	finding.Summary = fmt.Sprintf("the lock file has no hash that matches %s on %s, "+
		"so Terraform will not use the provider", names, pass.Platform)
	finding.Evidence = append(finding.Evidence, detect.Listed(mismatches, describeHashes)...)
	explains := finding.Explains
	finding.Explains = func(d tfdiags.Diagnostic) bool { return explains(d) || isRefusedPackage(d) }

	altered := lists.Where(mismatches, func(m mismatch) bool { return m.altered })
	unreachable := slices.IndexFunc(mismatches, func(m mismatch) bool {
		return !slices.Contains(lockable, m.source.Kind)
	})
	switch {
	case len(altered) > 0:
		finding.Title, finding.Fixes = "Provider package differs", nil
		finding.Summary = fmt.Sprintf("the package of %s is not one that the lock file lists, so init refuses it",
			words.Few(lists.Map(altered, mismatch.name), detect.MaxListed))
		finding.Advice = fmt.Sprintf("The lock file has a hash for every platform that was published, so another "+
			"platform is not the cause. The package in %s was damaged, rebuilt or replaced. Get the original "+
			"package, and do not add or remove a hash until you know why the package differs.",
			altered[0].source.Method)
	case unreachable >= 0:
		finding.Fixes = nil
		finding.Advice = fmt.Sprintf("tfrepair cannot fetch %s from the source that init uses. Run `%s` on a machine "+
			"that can, and commit the lock file. Do not delete the lock file: that unlocks every provider version.",
			mismatches[unreachable].name(),
			fix.Shell(pass.Engine.Command(), "providers", "lock", "-platform="+pass.Platform))
		if unreadable != nil {
			finding.Evidence = append(finding.Evidence, unreadable.Error())
		}
	default:
		offerRelock(pass, finding, mismatches)
	}
}

var lockable = []cliconfig.Kind{cliconfig.Direct, cliconfig.FilesystemMirror, cliconfig.NetworkMirror}

func describeHashes(m mismatch) string {
	h1 := lists.Where(m.Hashes, func(hash string) bool { return strings.HasPrefix(hash, "h1:") })
	has := words.Lines(h1, 3)
	if zips := len(m.Hashes) - len(h1); zips > 0 {
		has = append(has, words.Count(zips, "zh: checksum"))
	}
	return fmt.Sprintf("%s is locked only with %s, and %s", m.name(), strings.Join(has, ", "), m.sign)
}

func offerRelock(pass *detect.Pass, finding *detect.Finding, mismatches []mismatch) {
	var step fix.Relock
	trusted := lists.Distinct(lists.Map(mismatches, func(m mismatch) string { return m.source.String() }))
	for _, m := range mismatches {
		request := terraform.LockRequest{Provider: m.Source, Version: m.Version.String(), From: m.source.Method}
		step.Providers = append(step.Providers, request)
	}
	finding.Advice = strings.TrimSpace(fmt.Sprintf("A lock file that was made on another platform gives this error, "+
		"and so does a package that someone has changed. The fix trusts the package that %s serves now. Do not "+
		"delete the lock file: that unlocks every provider version. %s", words.And(trusted), finding.Advice))
	finding.Fixes = []fix.Fix{{
		Kind: fix.KindRelock, Risk: fix.Review, Steps: []fix.Step{step}, Basis: lockFileDigest(pass),
		Title:      fmt.Sprintf("Add the hashes for %s at the locked versions, and run init", pass.Platform),
		Afterwards: "Commit " + tfconfig.LockFile + ", so that the next checkout has these hashes too.",
	}}
}
