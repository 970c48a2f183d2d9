package setup

import (
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// wrongEncodings gives one finding for a file in UTF-16. Terraform reports an error for each of its characters.
func wrongEncodings(pass *detect.Pass) []detect.Finding {
	files := map[string]bool{}
	for _, module := range pass.Config.Modules {
		maps.Copy(files, lists.Set(module.UTF16))
	}
	return lists.Map(slices.Sorted(maps.Keys(files)), func(file string) detect.Finding {
		return detect.Finding{
			Rule: detect.PlanFailed, Subject: file, Severity: detect.Error, Title: "File in UTF-16",
			Location: addrs.Location{File: file, Line: 1},
			Summary:  file + " is in UTF-16, which Terraform cannot read, so the plan fails",
			Evidence: []string{"the file starts with the byte-order mark of UTF-16, " +
				"which the > operator of Windows PowerShell writes"},
			Advice:   "Save the file as UTF-8.",
			Explains: func(d tfdiags.Diagnostic) bool { return d.Location.File == file },
		}
	})
}
