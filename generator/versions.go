package generator

import (
	"github.com/gkeform/gkeform/internal/tf"
	"github.com/gkeform/gkeform/profiles"
)

func versions(t profiles.Terraform, project, region string, settings ...tf.Item) tf.Item {
	releases := ">= 7.33.0, < 8.0.0" // from the release that is tested
	if t.Provider == 8 {
		releases = ">= 8.0.0, < 9.0.0"
	}
	return tf.Group(
		tf.Block("terraform",
			tf.Attr("required_version", ">= 1.6"),
			tf.Block("required_providers",
				tf.Expr("google", tf.StringMap(map[string]string{"source": "hashicorp/google", "version": releases})).
					Avoids("provider-unpinned", "With no upper bound, a new release can break unchanged code"),
			),
		),
		tf.Labelled("provider", []string{"google"}, tf.Attr("project", project), tf.Attr("region", region), tf.Group(settings...)),
	)
}

func backend(state *profiles.State) tf.Item {
	if state == nil {
		return nil
	}
	return tf.Block("terraform", tf.Labelled("backend", []string{"gcs"}, tf.Attr("bucket", state.Bucket), tf.Attr("prefix", state.Prefix)))
}
