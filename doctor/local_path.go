package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/localpath"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

const (
	storedCodeEffect = "Where that path does not exist, a refresh or a delete of the resource fails with " +
		"\"Cannot find module\"."
	storedCodeAdvice = "Keep the resource in the program, and run `pulumi up` where the stack is normally updated. " +
		"That stores the code again, with the paths of that machine. To keep paths out of it, load the module " +
		"inside the provider's functions, by its package name."
	temporaryFileEffect = "On a machine with another temporary folder, the provider sees a change, " +
		"and updates or replaces the resource."
	temporaryFileAdvice = "Put the asset back into the outputs with `stack-doctor fix --include-review`."
)

var localPath = Check{
	ID: checkid.LocalPath, Severity: Warning,
	Summary: "the state holds a path that exists on one machine only",
	Meaning: "The stored code of a dynamic provider loads a module by its absolute path, or from a folder of pnpm " +
		"that has the version in its name. Or an output is the path of a temporary file where the input is an " +
		"asset, as a refresh with an older provider leaves it. Code that is encrypted cannot be checked.",
	Effect: "Elsewhere, a dynamic provider fails to refresh or delete the resource. " +
		"A temporary path shows as a change, which updates or replaces the resource.",
	Advice: "For a dynamic provider: " + storedCodeAdvice + " For an asset: " + temporaryFileAdvice,
	run:    reportLocalPaths,
}

func reportLocalPaths(p *pass) {
	for _, r := range p.Resources {
		if r.IsManaged() {
			p.reportStoredCode(r)
			p.reportTemporaryFiles(r)
		}
	}
}

func (p *pass) reportStoredCode(r *snapshot.Resource) {
	if r.Package() != "pulumi-nodejs" {
		return
	}
	// A refresh and a delete run the code in the outputs.
	where := at(r, "outputs", "__provider")
	code := r.At(where.path)
	module := localpath.Module(code.Reveal().Text())
	if module == "" {
		return
	}
	module = p.mask.Text(module)
	if code.IsSecret() {
		module = property.Masked
	}
	p.report(where, Finding{
		Cause:   "a dynamic provider's code loads a module by a path of one machine",
		Message: fmt.Sprintf("the code in %s loads %q", where.path, module),
		Effect:  storedCodeEffect,
		Advice:  storedCodeAdvice,
	})
}

func isAsset(v property.Value) bool {
	signature := v.Signature()
	return signature == sig.AssetSig || signature == sig.ArchiveSig
}

func (p *pass) reportTemporaryFiles(r *snapshot.Resource) {
	if !hasFewerAssetsInOutputs(r) {
		return
	}
	for _, asset := range r.Find(jsonscan.Special, isAsset) {
		if asset.Path[0].Key != "inputs" || len(asset.Path) < 2 {
			continue
		}
		path := property.Keys("outputs").Join(asset.Path[1:])
		file := r.At(path).Text()
		if !localpath.IsTemporary(file) || file == asset.Value.Get("path").Text() {
			continue
		}
		f := Finding{
			Cause:   "an output is the path of a temporary file, where the input is an asset",
			Message: fmt.Sprintf("%s is an asset, but %s is the path of a temporary file", asset.Path, path),
			Effect:  temporaryFileEffect,
			Advice:  temporaryFileAdvice,
		}
		// The file is named after its content. To record another asset would hide an upload that is still due.
		if hash := asset.Value.Get("hash").Text(); hash != "" && strings.HasSuffix(file, hash) {
			edits := append(snapshot.DropRawStateDelta(r), snapshot.Set(r, path, asset.Value.Raw))
			f.Fix = newFix(review, "copy the asset from the inputs into "+path.String(), edits...)
		} else {
			f.Advice = "The file may have held other content than the asset. " +
				"Run `pulumi preview`. If that replaces nothing, `pulumi up` records the asset."
		}
		p.report(place{resource: r, path: path}, f)
	}
}

// hasFewerAssetsInOutputs spares most entries the search for their assets' paths.
func hasFewerAssetsInOutputs(r *snapshot.Resource) bool {
	isInInputs := func(mark jsonscan.Mark) bool {
		return mark.Kind == jsonscan.Special && int(mark.Start) >= r.Inputs.Offset && int(mark.End) <= r.Inputs.End()
	}
	count := func(m property.Map) int {
		return strings.Count(m.Raw, sig.AssetSig) + strings.Count(m.Raw, sig.ArchiveSig)
	}
	return slices.ContainsFunc(r.Marks, isInInputs) && count(r.Outputs) < count(r.Inputs)
}
