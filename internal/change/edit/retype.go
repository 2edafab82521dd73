package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var retypeVerb = Verb{
	Name:      "retype",
	Summary:   "give resources another type token",
	Help:      moveHelp + " Inputs and outputs stay as they are.",
	Example:   "--type 'aws:s3/bucketV2:BucketV2' --to 'aws:s3/bucket:Bucket'",
	newAction: func() action { return &retype{} },
}

type retype struct {
	to single
}

func (a *retype) options() []Option {
	return []Option{required(a.to.option("to", "the new `TYPE`"))}
}

func (a *retype) apply(x *run) error {
	if err := x.checkMovable(); err != nil {
		return err
	}
	typ := a.to.text()
	if !isTypeToken(typ) || typ == snapshot.RootType {
		return fmt.Errorf("%q is not a type such as aws:s3/bucket:Bucket", typ)
	}
	moved := moves{}
	for _, r := range x.selected {
		if r.IsProvider() != snapshot.IsProviderType(typ) {
			return fmt.Errorf("%s cannot get that type: "+
				"a provider must stay a provider, and no other resource can become one", r.URN)
		}
		parts := r.Parts
		parts.Type = typ
		moved[r.URN] = parts
	}
	changesPackage := func(r *snapshot.Resource) bool { return r.Custom && r.Package() != snapshot.PackageOf(typ) }
	if slices.ContainsFunc(x.selected, changesPackage) {
		x.caveatf("The new type belongs to another package. " +
			"Give the resources a provider of that package with `stack-doctor edit provider`.")
	}
	var edits []snapshot.Edit
	for _, r := range x.State.All {
		if moved.has(r.URN) && r.Type != typ {
			edits = append(edits, snapshot.SetText(r, property.Keys("type"), typ))
		}
	}
	if err := x.edit(edits...); err != nil {
		return err
	}
	return x.move(moved)
}

// isTypeToken reports whether the text names one type. In a URN, a $ joins the types of the ancestors.
func isTypeToken(text string) bool {
	pieces := strings.Split(text, ":")
	return len(pieces) >= 2 && !slices.Contains(pieces, "") && !strings.Contains(text, "$")
}
