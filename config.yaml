# Your settings. They are laid over the preset's (presets/<preset>.yaml), and --config is laid over them.
# docs/settings.md lists them all.
preset: demo
