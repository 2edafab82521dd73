package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// bridgedFields applies the Terraform bridge's rule: it autonames every string input called name,
// but gives no default to a deprecated one.
func bridgedFields(r resource, _ []resource) []catalog.Field {
	if !r.args.defaultable("name") || strings.Contains(r.args["name"].doc, "@deprecated") {
		return nil
	}
	return []catalog.Field{{Input: "name", DisabledBy: conflicts(r.args, "name")}}
}

var gcpIAMPattern = regexp.MustCompile(`(?i)iam(member|binding|policy|auditconfig)$`)

// gcpFields leaves out the IAM types. Their name says which resource they grant access to, so the program sets it.
func gcpFields(r resource, all []resource) []catalog.Field {
	if gcpIAMPattern.MatchString(r.typeName()) {
		return nil
	}
	return bridgedFields(r, all)
}

// conflicts returns, sorted, the inputs that cannot be set together with the given one: its prefix
// and any older spelling of it. The bridge gives no default if one of them is set.
func conflicts(args arguments, input string) []string {
	var found []string
	for other, arg := range args {
		_, deprecation, _ := strings.Cut(arg.doc, "@deprecated")
		replaced := other != input && strings.Contains(deprecation, "`"+input+"`")
		if arg.isString && (other == input+"Prefix" || replaced) {
			found = append(found, other)
		}
	}
	slices.Sort(found)
	return found
}
