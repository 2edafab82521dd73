package main

import (
	"slices"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	pulumischema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// assetField is the input that takes an asset, which the bridge hands on as the path of a temporary file.
const assetField = "file"

// takeAsset declares the assetField, if the kind has it.
func (k kind) takeAsset(info *tfbridge.ResourceInfo, spec pulumischema.ResourceSpec) {
	if slices.Contains(k.keys, assetField) {
		info.Fields[assetField] = &tfbridge.SchemaInfo{Asset: &tfbridge.AssetTranslation{Kind: tfbridge.FileAsset}}
		asset := pulumischema.TypeSpec{Ref: "pulumi.json#/Asset"}
		spec.Properties[assetField] = pulumischema.PropertySpec{TypeSpec: asset}
	}
}
