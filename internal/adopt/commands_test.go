package adopt

import (
	"strings"
	"testing"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/profiles"
)

const create = "gcloud container clusters create shop --project example-dev --region europe-west1 "

func TestCommandsKeepTheirMeaning(t *testing.T) {
	for _, c := range [][2]string{
		{create, "size: 9"},
		{create, "devstorage.read_only"},
		{create + "--service-account=nodes@example-dev.iam.gserviceaccount.com", "service_account: nodes@"},
		{create + "--enable-autoscaling --min-nodes 1 --max-nodes 2 --location-policy ANY", "size: {min: 3, max: 6, spread: any}"},
		{create + "--enable-blue-green-upgrade", "upgrade: blue_green"},
		{create + "--max-surge-upgrade 3", "max_surge: 3"},
		{create + "--enable-dns-access --no-enable-ip-access", "access: dns"},
		{create + "--enable-image-streaming", "image_streaming: true"},
		{create + "--node-labels 'a=b'", "a: b"},
		{"$ " + create + "\\\r\n  --spot\r\n", "spot: true"},
		{"TYPE=n2-standard-2\n" + create + `--machine-type "$TYPE"`, "machine: n2-standard-2"},
		{"gcloud config set project example-dev\ngcloud container clusters create-auto shop --region us-east1", "mode: autopilot"},
	} {
		results, err := Read("create.sh", []byte(c[0]), Options{})
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
			continue
		}
		if text := string(results[0].Profile); !strings.Contains(text, c[1]) || results[0].Adopted || len(results[0].NotCarried) > 0 {
			t.Errorf("%s: want %q and nothing lost, got %v in\n%s", c[0], c[1], results[0].NotCarried, text)
		}
		p, err := profiles.Parse(profiles.FileName, results[0].Profile)
		if err == nil {
			_, err = generator.Generate(p)
		}
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		}
	}
}

func TestCommandsThatCannotBeKnown(t *testing.T) {
	for _, c := range [][2]string{
		{create + "--machine-type $(cat type)", "create.sh:1:98"},
		{create + "--machine-type `cat type`", "create.sh:1:98"},
		{create + "--machine-type", "create.sh:1:83"},
		{create + "--num-nodes many", "create.sh:1:"},
		{create + "\\", "create.sh:1:"},
		{create + "--labels 'a=b", "create.sh:1:"},
		{create + "\n  --spot", "create.sh:2:3"},
		{"for n in a b; do\n" + create + "\ndone", "create.sh:"},
		{"gcloud container clusters create shop", "leaves the project or the location"},
		{"gcloud container node-pools create a --cluster shop", "no command above creates"},
	} {
		if _, err := Read("create.sh", []byte(c[0]), Options{}); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: want an error with %q, got %v", c[0], c[1], err)
		}
	}
}
