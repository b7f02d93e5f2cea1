"""What everything else uses: findings and places, options, limits and workers."""
