package tfdiags

import (
	"regexp"
	"strconv"
)

// MovesExcluded is the summary of the error for a targeted plan that leaves out a pending move.
const MovesExcluded = "Moved resource instances excluded by targeting"

var suggestedFlag = regexp.MustCompile(`(?m)^\s*-(?:target|exclude)=(".*")$`)

// ExcludedByTargeting lists the resources that, according to the errors, must also be targeted because of pending
// moves.
func (ds Diagnostics) ExcludedByTargeting() []string {
	var resources []string
	for _, d := range ds.Errors().Mentioning(MovesExcluded) {
		for _, match := range suggestedFlag.FindAllStringSubmatch(d.Detail, -1) {
			if address, err := strconv.Unquote(match[1]); err == nil {
				resources = append(resources, address)
			}
		}
	}
	return resources
}
