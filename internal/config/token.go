package config

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfrepair/internal/attr"
)

// A Token describes a resource type that holds an expiring credential. Its
// strings name attributes by dotted path, and are empty where the type has none.
type Token struct {
	Type string
	// Secrets are the attributes that a consumer of the credential uses.
	Secrets []string
	// ExpiresAt and IssuedAt are times in TimeFormat.
	ExpiresAt, IssuedAt string
	TimeFormat          TimeFormat
	// Lifetime is a number of LifetimeUnit, or a duration such as "24h".
	Lifetime     string
	LifetimeUnit Unit
	// FixedDate names the argument that sets the expiry to a fixed date.
	FixedDate string
	// ExtendsInPlace is set if an update can change FixedDate without changing the secret.
	ExtendsInPlace bool
	// NeverReplace says why the resource must not be replaced to renew its credential.
	NeverReplace string
	Verified     Verified

	deadIf, spentIf hcl.Expression
}

// Token returns the entry for a resource type: the user's, or else the built-in one.
func (f *File) Token(resourceType string) (Token, bool) {
	return builtinTokens.entry(f.tokens, resourceType)
}

// Tokens lists every credential type, by name.
func (f *File) Tokens() []Token { return builtinTokens.all(f.tokens) }

// Dead reports whether the provider marks the credential as no longer valid.
func (t Token) Dead(values attr.Value) bool { return isTrue(t.deadIf, values) }

// Spent reports whether the credential was meant for one use and has been used, so that its expiry is
// harmless.
func (t Token) Spent(values attr.Value) bool { return isTrue(t.spentIf, values) }

func isTrue(condition hcl.Expression, values attr.Value) bool {
	if condition == nil {
		return false
	}
	result, diags := condition.Value(scope(condition, values))
	return !diags.HasErrors() && attr.FromCty(result).True()
}

// DeadFlags names the attributes that Dead reads.
func (t Token) DeadFlags() []string {
	if t.deadIf == nil {
		return nil
	}
	return attributesOf(t.deadIf)
}

type tokenBlock struct {
	Type           string         `hcl:"type,label"`
	Secrets        []string       `hcl:"secrets"`
	ExpiresAt      string         `hcl:"expires_at,optional"`
	IssuedAt       string         `hcl:"issued_at,optional"`
	TimeFormat     TimeFormat     `hcl:"time_format,optional"`
	Lifetime       string         `hcl:"lifetime,optional"`
	LifetimeUnit   Unit           `hcl:"lifetime_unit,optional"`
	FixedDate      string         `hcl:"fixed_date,optional"`
	DeadIf         *hcl.Attribute `hcl:"dead_if"`
	SpentIf        *hcl.Attribute `hcl:"spent_if"`
	ExtendsInPlace bool           `hcl:"extends_in_place,optional"`
	NeverReplace   *string        `hcl:"never_replace"`
	Verified       Verified       `hcl:"verified,optional"`

	Range             hcl.Range `hcl:",def_range"`
	SecretsRange      hcl.Range `hcl:"secrets,attr_range"`
	TimeFormatRange   hcl.Range `hcl:"time_format,attr_range"`
	LifetimeUnitRange hcl.Range `hcl:"lifetime_unit,attr_range"`
	NeverReplaceRange hcl.Range `hcl:"never_replace,attr_range"`
	ExtendsRange      hcl.Range `hcl:"extends_in_place,attr_range"`
	VerifiedRange     hcl.Range `hcl:"verified,attr_range"`
}

func (b tokenBlock) convert() (Token, hcl.Diagnostics) {
	token := Token{
		Type: b.Type, Secrets: b.Secrets, Verified: b.Verified, ExtendsInPlace: b.ExtendsInPlace,
		ExpiresAt: cmp.Or(b.ExpiresAt, b.FixedDate), IssuedAt: b.IssuedAt, FixedDate: b.FixedDate,
		TimeFormat: cmp.Or(b.TimeFormat, FormatRFC3339),
		Lifetime:   b.Lifetime, LifetimeUnit: cmp.Or(b.LifetimeUnit, Seconds),
	}
	diags := slices.Concat(b.Verified.check(b.VerifiedRange),
		oneOf(b.TimeFormatRange, "time_format", b.TimeFormat, FormatRFC3339, FormatGo, FormatDate,
			FormatUnix, FormatUnixMilli),
		oneOf(b.LifetimeUnitRange, "lifetime_unit", b.LifetimeUnit, Seconds, Hours, Days))
	if len(b.Secrets) == 0 || slices.Contains(b.Secrets, "") {
		diags = diags.Extend(problem(b.SecretsRange,
			`secrets must name the attributes that hold the credential, such as ["token"]`))
	}
	if b.NeverReplace != nil {
		token.NeverReplace = *b.NeverReplace
		if slices.Contains([]string{"", "true", "false"}, token.NeverReplace) {
			diags = diags.Extend(problem(b.NeverReplaceRange,
				`never_replace must give a reason, such as "it is the whole cluster"`))
		}
	}
	if b.ExtendsInPlace && b.FixedDate == "" {
		diags = diags.Extend(problem(b.ExtendsRange,
			"extends_in_place needs fixed_date, which names the argument to change"))
	}
	var deadDiags, spentDiags hcl.Diagnostics
	token.deadIf, deadDiags = conditionOf(b.DeadIf)
	token.spentIf, spentDiags = conditionOf(b.SpentIf)
	return token, slices.Concat(diags, deadDiags, spentDiags)
}

// conditionOf checks an optional argument that is a condition on a resource's attributes.
func conditionOf(argument *hcl.Attribute) (hcl.Expression, hcl.Diagnostics) {
	if argument == nil {
		return nil, nil
	}
	_, diags := argument.Expr.Value(scope(argument.Expr, attr.Unknown()))
	if len(attributesOf(argument.Expr)) == 0 {
		diags = diags.Extend(problem(argument.Range,
			"%s must be a condition on attributes, without quotes, such as !active", argument.Name))
	}
	return argument.Expr, diags
}
