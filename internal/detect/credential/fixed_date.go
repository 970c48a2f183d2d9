package credential

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

func (s *credentialIndex) dateArgument(c *credential) *tfconfig.Argument {
	return s.Config.Resource(c.address).Argument(strings.Split(c.kind.FixedDate, ".")...)
}

// dateLocation returns the place where the date is set, or the resource's block if no date is set.
func (s *credentialIndex) dateLocation(c *credential) addrs.Location {
	if arg := s.dateArgument(c); arg != nil {
		return arg.Location
	}
	return s.Config.Location(c.address)
}

// fixedDate returns the expiry that the configuration would give a replacement, if it gives one.
func (s *credentialIndex) fixedDate(c *credential) (time.Time, bool) {
	if s.dateArgument(c) == nil {
		return time.Time{}, false
	}
	configured := s.Configured(c.address).Settings.Get(strings.Split(c.kind.FixedDate, ".")...)
	date, _ := c.kind.ParseFixedDate(configured.Text())
	return date, !date.IsZero()
}

// An edit gives the credential its previous lifetime, within these limits.
const (
	shortestLife = 30 * day
	longestLife  = 364 * day // many services refuse more than a year
)

// dateEdit returns the edit that moves a fixed date, to which the caller adds the
// apply. If no edit is possible, it says why.
func (s *credentialIndex) dateEdit(
	c *credential, block *detect.BlockEdit, deadline time.Time,
) (edit fix.Fix, obstacle string) {
	// Counting from midnight keeps the fix the same all day, as an approved dry run needs.
	date := s.Now.UTC().Truncate(day).Add(min(max(c.life.Length, shortestLife), longestLife).Truncate(day))
	byHand := fmt.Sprintf("Move %s at %s to a later date, and run tfrepair again.", c.kind.FixedDate, s.dateLocation(c))
	path := attr.Path(strings.Split(c.kind.FixedDate, "."))
	switch err := block.Set(attr.At(path, attr.String(c.kind.FormatFixedDate(date))), path); {
	case errors.Is(err, detect.ErrExpression):
		return edit, byHand + " The date is an expression, so change the values that it uses."
	case errors.Is(err, detect.ErrSharedBlock) && len(block.Replaces) > 0:
		return edit, byHand + " Other instances share that line, and will be replaced too."
	case err != nil || !date.After(deadline):
		return edit, byHand
	}
	steps, err := block.Steps()
	if err != nil {
		return edit, byHand
	}
	title := "Move the expiry to " + date.Format(time.DateOnly)
	return fix.Fix{Kind: fix.KindEdit, Risk: fix.Review, Title: title, Steps: steps}, ""
}
