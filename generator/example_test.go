package generator_test

import (
	"fmt"
	"log"

	"github.com/gkeform/gkeform/generator"
	"github.com/gkeform/gkeform/profiles"
)

func ExampleGenerate() {
	p, err := profiles.Parse("gkeform.yaml", []byte("{name: shop, project: example-dev, location: europe-west1, mode: autopilot}"))
	if err != nil {
		log.Fatal(err)
	}
	files, err := generator.Generate(p)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range files {
		fmt.Println(f.Path)
	}
	// Output:
	// versions.tf
	// apis.tf
	// network.tf
	// iam.tf
	// cluster.tf
	// outputs.tf
}
