"""What each picture shows, as plain records that Matplotlib and the explorer both draw."""
