package setup

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

var noPackage = regexp.MustCompile(
	`Provider (\S+) v(\S+) does not have a package available for your current platform, (\w+)`)

// blamePlatform names the providers for which init found no package for this
// platform, and reports whether there are any.
func blamePlatform(pass *detect.Pass, finding *detect.Finding) bool {
	selections, cli := pass.Selections(), pass.CLIConfig()
	methods, _ := cli.Methods() // without the methods, a package that was added since cannot be found
	var names []string
	locked := false
	for _, match := range noPackage.FindAllStringSubmatch(strings.Join(initErrors(pass), "\n"), -1) {
		version, platform := match[2], match[3]
		i := slices.IndexFunc(selections, func(s terraform.Selection) bool {
			return s.Source.String() == match[1] && (s.Locked == version || s.Locked == "")
		})
		if i < 0 || platform != pass.Platform {
			continue
		}
		name := selections[i].Source.ForDisplay() + " " + version
		source, _ := cli.Source(methods, selections[i].Source, version, platform)
		if source.Path == "" && !slices.Contains(names, name) {
			names, locked = append(names, name), locked || selections[i].Locked != ""
		}
	}
	if len(names) == 0 {
		return false
	}
	if locked { // otherwise init may select another version, under new constraints
		finding.Fixes = nil
	}
	finding.Title = "No package for this platform"
	finding.Summary = fmt.Sprintf("init found no package of %s for %s, so Terraform cannot plan",
		words.Few(names, detect.MaxListed), pass.Platform)
	finding.Advice = fmt.Sprintf("Select a version that was built for %s, with `%s init -upgrade`, or replace a "+
		"provider that has no such version. To keep the version, add its package to your mirror and run init, or "+
		"use a Terraform or OpenTofu binary for another platform, such as darwin_amd64 on an Apple processor. "+
		"Deleting the lock file does not help.", pass.Platform, pass.Engine.Command())
	explains := finding.Explains
	finding.Explains = func(d tfdiags.Diagnostic) bool { return explains(d) || noPackage.MatchString(d.Text()) }
	return true
}
