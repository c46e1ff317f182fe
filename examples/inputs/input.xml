<?xml version="1.0"?>
<!-- The paper's format: 128^3 cells in 64 patches, with two endpoints in each process. -->
<input>
  <patch_size>32</patch_size>
  <xpatches>4</xpatches>
  <ypatches>4</ypatches>
  <zpatches>4</zpatches>
  <zthreads>2</zthreads>
  <team_size>1</team_size>
  <timesteps>10</timesteps>
  <output_interval>5</output_interval>
  <hypre_iterations>20</hypre_iterations>
</input>
