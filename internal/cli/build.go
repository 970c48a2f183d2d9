package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A Build identifies the binary. A field that the release build did not set is taken from the Go toolchain's
// build information.
type Build struct{ Version, Commit, Date string }

func (b Build) completed() Build {
	if info, ok := debug.ReadBuildInfo(); ok {
		b.Version = cmp.Or(b.Version, strings.Trim(info.Main.Version, "()"))
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				b.Commit = cmp.Or(b.Commit, setting.Value)
			case "vcs.time":
				b.Date = cmp.Or(b.Date, setting.Value)
			}
		}
	}
	b.Version = cmp.Or(b.Version, "devel")
	return b
}

func (b Build) String() string {
	details := []string{
		b.Commit[:min(len(b.Commit), 12)], b.Date, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH,
	}
	details = slices.DeleteFunc(details, func(s string) bool { return s == "" })
	return fmt.Sprintf("tfrepair %s (%s)", b.Version, strings.Join(details, ", "))
}

func (p *program) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version and the build details",
		Args:              atMost(0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(p.stdout, p.build)
			return outputError(err)
		},
	}
}
