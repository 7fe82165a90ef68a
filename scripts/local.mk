distributed_folders += debian examples scripts
