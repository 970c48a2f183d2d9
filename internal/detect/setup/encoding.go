package setup

import (
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// wrongEncodings gives one finding for a file in UTF-16, of which Terraform
// complains character by character.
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
			Evidence: []string{"it starts with that encoding's byte-order mark, as > in Windows PowerShell writes it"},
			Advice:   "Save it as UTF-8.",
			Explains: func(d tfdiags.Diagnostic) bool { return d.Location.File == file },
		}
	})
}
