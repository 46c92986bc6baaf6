"""Making a study: presets, editing blocks, design files and the check before launch."""
