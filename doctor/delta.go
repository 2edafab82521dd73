package doctor

import (
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/rawstate"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var deltaMisfit = Check{
	ID: checkid.DeltaMisfit, Severity: Warning,
	Summary: "the outputs do not fit the provider's record of their shape",
	Meaning: "A bridged provider keeps the shape of the outputs in `" + snapshot.RawStateDelta + "`, the delta, " +
		"and rebuilds Terraform's state from the two. The usual cause of a misfit is an edit by hand. " +
		"An output that is encrypted cannot be checked.",
	Effect: "The provider crashes or fails on this resource, in a preview, an update, a refresh and a destroy.",
	Advice: "If the output is wrong, correct it with `stack-doctor edit set`, which also removes the delta. " +
		"Otherwise remove only the delta, with `stack-doctor fix --include-review`. " +
		"Then run `pulumi refresh`, which writes a new one. Do that before you upgrade the provider.",
	run: reportDeltaMisfits,
}

func reportDeltaMisfits(p *pass) {
	for _, r := range p.Resources {
		if misfit := rawstate.FindMisfit(r); misfit != nil {
			output := misfit.Path[:min(2, len(misfit.Path))] // a deeper key may be a secret
			p.report(place{resource: r, path: output}, Finding{
				Message: p.mask.Path(misfit.Path) + " " + misfit.Problem,
				Fix:     newFix(review, "unset "+rawstate.Path.String(), snapshot.DropRawStateDelta(r)...),
			})
		}
	}
}
