package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

const followsHelp = "Every place where a URN occurs follows, and a collision is refused. Change the program to match before the next update."

var rename = Verb{
	Name: "rename", Summary: "give a resource another logical name", Help: followsHelp,
	Example: "--name logs --to audit-logs",
	options: toOption("the new `NAME`"),
	apply:   applyRename,
}

var reparent = Verb{
	Name: "reparent", Summary: "move resources, with their descendants, under another parent", Help: followsHelp,
	Example: "--type 'aws:s3/*' --to storage",
	options: toOption("the new `PARENT`: its URN or name"),
	apply:   applyReparent,
}

var retype = Verb{
	Name: "retype", Summary: "give resources another type token", Help: followsHelp + " Inputs and outputs stay as they are.",
	Example: "--type 'aws:s3/bucketV2:BucketV2' --to 'aws:s3/bucket:Bucket'",
	options: toOption("the new `TYPE`"),
	apply:   applyRetype,
}

var restack = Verb{
	Name: "restack", Summary: "rewrite a state for import under another stack or project name",
	Help:    "It renames the root too. It takes a file, not a live stack, and prints the commands that create the new stack.",
	Example: "--to-stack production", WholeState: true,
	options: func(op *Operation) []Option {
		return []Option{
			{Name: "to-stack", Usage: "the new stack's `NAME`", Texts: &op.toStack, Single: true},
			{Name: "to-project", Usage: "the new project's `NAME`", Texts: &op.toProject, Single: true},
		}
	},
	apply: applyRestack,
}

// movable refuses a selection whose URNs cannot be rewritten.
func (x *run) movable() error {
	for _, r := range x.selected {
		if !r.URN.Valid() {
			return fmt.Errorf("%q is not a valid URN", r.URN)
		}
		if r.URN.IsRoot() {
			return errors.New("the selection has the stack's root, which only restack can change")
		}
	}
	return nil
}

func applyRename(x *run) error {
	if err := x.movable(); err != nil {
		return err
	}
	from, name := x.selected[0].URN, x.to[0]
	if slices.ContainsFunc(x.selected, func(r *snapshot.Resource) bool { return r.URN != from }) {
		return fmt.Errorf("rename takes one resource, and the selection has several: %s", someURNs(x.selected))
	}
	if name == "" || snapshot.URN(name).Valid() {
		return errors.New("--to takes the new logical name, which is neither empty nor a URN")
	}
	parts := from.Parts()
	parts.Name = name
	return x.move(map[snapshot.URN]snapshot.URNParts{from: parts})
}

func applyReparent(x *run) error {
	if err := x.movable(); err != nil {
		return err
	}
	parent, err := resolve(x.State, x.to[0], nil)
	if err != nil {
		return fmt.Errorf("--to: %w", absentTarget(err))
	}
	moves := map[snapshot.URN]snapshot.URNParts{}
	for _, r := range x.selected {
		parts := r.Parts
		parts.Ancestry = parent.URN.ChildAncestry()
		moves[r.URN] = parts
	}
	if _, itself := moves[parent.URN]; itself || descendants(x.State, slices.Collect(maps.Keys(moves)))[parent] {
		return fmt.Errorf("%s is in or below the selection, so it cannot be its parent", parent.URN)
	}
	var edits []snapshot.Edit
	for _, r := range x.State.All {
		if _, moved := moves[r.URN]; moved && r.Parent != parent.URN {
			edits = append(edits, snapshot.SetText(r, property.Keys("parent"), string(parent.URN)), snapshot.Sort())
		}
	}
	if err := x.edit(edits...); err != nil {
		return err
	}
	return x.move(moves)
}

// absentTarget keeps a missing --to from passing for an empty selection, which a migration would skip.
func absentTarget(err error) error {
	return errors.New(strings.TrimPrefix(err.Error(), ErrNoMatch.Error()+": "))
}

func applyRetype(x *run) error {
	if err := x.movable(); err != nil {
		return err
	}
	typ := x.to[0]
	if pieces := strings.Split(typ, ":"); len(pieces) < 2 || slices.Contains(pieces, "") || strings.Contains(typ, "$") || typ == snapshot.RootType {
		return fmt.Errorf("%q is not a type such as aws:s3/bucket:Bucket", typ)
	}
	moves := map[snapshot.URN]snapshot.URNParts{}
	otherPackage := false
	for _, r := range x.selected {
		if r.IsProvider() != snapshot.IsProviderType(typ) {
			return fmt.Errorf("%s cannot change between being a provider and not", r.URN)
		}
		parts := r.Parts
		parts.Type = typ
		moves[r.URN] = parts
		otherPackage = otherPackage || r.Custom && r.Package() != snapshot.PackageOf(typ)
	}
	if otherPackage {
		x.notef("The new type is of another package. Give the resources a provider of it with `stack-doctor edit provider`.")
	}
	var edits []snapshot.Edit
	for _, r := range x.State.All {
		if _, moved := moves[r.URN]; moved && r.Type != typ {
			edits = append(edits, snapshot.SetText(r, property.Keys("type"), typ))
		}
	}
	if err := x.edit(edits...); err != nil {
		return err
	}
	return x.move(moves)
}

// move gives resources new URNs, and their descendants the URNs that follow from those.
func (x *run) move(moves map[snapshot.URN]snapshot.URNParts) error {
	table := map[snapshot.URN]snapshot.URN{}
	children := childrenOf(x.State)
	var starts []snapshot.URN
	for _, r := range x.State.Resources {
		if _, moved := moves[r.URN]; moved {
			starts = append(starts, r.URN)
		}
	}
	// Parents come before children, so a resource that is selected below another is reached from above first.
	for _, start := range starts {
		if table[start] != "" {
			continue
		}
		table[start] = moves[start].URN()
		for queue := []snapshot.URN{start}; len(queue) > 0; queue = queue[1:] {
			parent := queue[0]
			if table[parent].ChildAncestry() == parent.ChildAncestry() {
				continue
			}
			for _, child := range children[parent] {
				parts, selected := moves[child.URN]
				if !selected {
					parts = child.URN.Parts()
				}
				// A delete copy may still name the parent that its live entry has left.
				live := x.State.Live(child.URN)
				if table[child.URN] == "" && child.URN.Valid() && (live == nil || live.Parent == parent) {
					parts.Ancestry = table[parent].ChildAncestry()
					table[child.URN], queue = parts.URN(), append(queue, child.URN)
				}
			}
		}
	}
	return x.renameAll(snapshot.RenameBy(table))
}

// renameAll rewrites URNs, and refuses to give two of them one new URN.
func (x *run) renameAll(rename func(snapshot.URN) snapshot.URN) error {
	taken := map[snapshot.URN]snapshot.URN{}
	for _, r := range x.State.All {
		to := rename(r.URN)
		if other, clash := taken[to]; clash && other != r.URN {
			return fmt.Errorf("collision: %s and %s would both be %s", other, r.URN, to)
		}
		taken[to] = r.URN
	}
	return x.rewriteURNs(rename)
}

func (x *run) rewriteURNs(rename func(snapshot.URN) snapshot.URN) error {
	changed := slices.ContainsFunc(x.State.All, func(r *snapshot.Resource) bool { return rename(r.URN) != r.URN })
	if changed && holdsCiphertext(x.State.All) {
		x.notef("The state has encrypted secrets, and a resource reference inside one cannot be rewritten. " +
			"If the program keeps references in secrets, edit an export made with --show-secrets.")
	}
	var err error
	x.State, err = x.State.Renamed(rename)
	return err
}

func holdsCiphertext(resources []*snapshot.Resource) bool {
	return slices.ContainsFunc(resources, func(r *snapshot.Resource) bool {
		return slices.ContainsFunc(r.Marks, func(mark jsonscan.Mark) bool { return r.Marked(mark).Get("ciphertext").Exists() })
	})
}

func applyRestack(x *run) error {
	s := x.State
	stack, project := cmp.Or(append(x.toStack, s.Stack)...), cmp.Or(append(x.toProject, s.Project)...)
	if _, err := tokens.ParseStackName(stack); err != nil {
		return fmt.Errorf("--to-stack takes the stack's own name, without organization or project: %w", err)
	}
	if err := tokens.ValidateProjectName(project); err != nil && project != s.Project {
		return fmt.Errorf("--to-project: %w", err)
	}
	// A reference to a resource of some other stack stays as it is.
	own := map[[2]string]bool{}
	for _, r := range s.All {
		parts := r.Parts
		own[[2]string{parts.Stack, parts.Project}] = r.URN.Valid()
	}
	if holdsCiphertext(s.All) {
		if s.Section("secrets_providers").Get("type").Text() == "service" {
			x.notef("The ciphertexts are tied to the old stack in Pulumi Cloud. Restack an export made with --show-secrets instead.")
		} else {
			x.notef("The ciphertexts are tied to the old stack's key. Give the new stack the same passphrase or secrets provider, and copy Pulumi.%s.yaml.", s.Stack)
		}
	}
	return x.renameAll(func(urn snapshot.URN) snapshot.URN {
		parts := urn.Parts()
		if !own[[2]string{parts.Stack, parts.Project}] {
			return urn
		}
		if parts.Stack, parts.Project = stack, project; urn.IsRoot() {
			parts.Name = project + "-" + stack
		}
		return parts.URN()
	})
}
