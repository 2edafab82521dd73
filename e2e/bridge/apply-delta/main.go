// Command apply-delta reads the outputs of one resource from each line. For each it prints "fits", or else why the
// real Terraform bridge cannot rebuild the raw state from them.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/reservedkeys"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
)

func main() {
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		if err := apply(decode(lines.Text()).ObjectValue()); err != nil {
			fmt.Printf("%q\n", err)
		} else {
			fmt.Println("fits")
		}
	}
}

// decode reads a value as a state has it, with assets and with secrets in plain text.
func decode(text string) resource.PropertyValue {
	var stored any
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		panic(err)
	}
	return resource.NewPropertyValueRepl(stored, nil, func(value any) (resource.PropertyValue, bool) {
		members, _ := value.(map[string]any)
		switch members[sig.Key] {
		case sig.Secret:
			return resource.MakeSecret(decode(fmt.Sprint(members["plaintext"]))), true
		case sig.AssetSig:
			return resource.NewAssetProperty(&resource.Asset{Text: fmt.Sprint(members["text"])}), true
		}
		return resource.PropertyValue{}, false
	})
}

func apply(outputs resource.PropertyMap) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	delta, err := tfbridge.UnmarshalRawStateDelta(outputs[reservedkeys.RawStateDelta])
	if err == nil {
		_, err = delta.Recover(resource.NewObjectProperty(outputs))
	}
	return err
}
