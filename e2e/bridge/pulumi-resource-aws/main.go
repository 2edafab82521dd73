// Command pulumi-resource-aws is a provider for tests. Its resources have real type tokens, and its cloud is a
// directory; the autonaming, diffing and state handling are the real Terraform bridge's.
// Linked to as pulumi-resource-azure or pulumi-resource-github, it serves that package.
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	pulumischema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

const version = "7.0.0"

func main() {
	name := strings.TrimPrefix(filepath.Base(os.Args[0]), "pulumi-resource-")
	terraform := &schema.Provider{
		Schema: settings(), ConfigureContextFunc: configure, ResourcesMap: map[string]*schema.Resource{},
	}
	info := tfbridge.ProviderInfo{
		Name: name, Version: version, Resources: map[string]*tfbridge.ResourceInfo{},
		Config: map[string]*tfbridge.SchemaInfo{"region": {ForcesProviderReplace: tfbridge.True()}},
	}
	spec := pulumischema.PackageSpec{
		Name: name, Version: version, Resources: map[string]pulumischema.ResourceSpec{},
		Provider: resourceSpec(terraform.Schema),
	}
	for _, k := range kinds {
		token := tokens.Type(k.token)
		if string(token.Package()) != name || k.quirk.isDropped && isLaterRelease() {
			continue
		}
		terraformName := name + "_" + strings.ToLower(strings.ReplaceAll(string(token.Module().Name()), "/", "_"))
		terraform.ResourcesMap[terraformName] = k.resource()
		info.Resources[terraformName] = &tfbridge.ResourceInfo{Tok: token}
		if k.nameField != "" {
			info.Resources[terraformName].Fields = map[string]*tfbridge.SchemaInfo{k.nameField: k.naming}
		}
		spec.Resources[k.token] = resourceSpec(k.fields())
		k.takeAsset(info.Resources[terraformName], spec.Resources[k.token])
	}
	info.P = shimv2.NewProvider(terraform)
	encoded, err := json.Marshal(spec)
	if err == nil {
		err = tfbridge.Serve(name, version, info, encoded)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func resourceSpec(fields map[string]*schema.Schema) pulumischema.ResourceSpec {
	properties := map[string]pulumischema.PropertySpec{}
	for name := range fields {
		name = tfbridge.TerraformToPulumiNameV2(name, nil, nil)
		properties[name] = pulumischema.PropertySpec{TypeSpec: pulumischema.TypeSpec{Type: "string"}}
	}
	return pulumischema.ResourceSpec{
		ObjectTypeSpec: pulumischema.ObjectTypeSpec{Properties: properties}, InputProperties: properties,
	}
}
