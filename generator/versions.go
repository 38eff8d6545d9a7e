package generator

import (
	"github.com/gkeform/gkeform/internal/tf"
)

// providerRange starts at the release that is tested.
const providerRange = ">= 7.33.0, < 8.0.0"

func (r *root) versions() tf.Item {
	return tf.Group(
		tf.Block("terraform",
			tf.Attr("required_version", ">= 1.6"),
			tf.Block("required_providers",
				tf.Expr("google", tf.StringMap(map[string]string{"source": "hashicorp/google", "version": providerRange})).
					Avoids("provider-unpinned", "With no upper bound, a new release can break unchanged code"),
			),
		),
		tf.Labelled("provider", []string{"google"},
			tf.Attr("project", r.Project),
			tf.Attr("region", r.Region()),
		),
	)
}
