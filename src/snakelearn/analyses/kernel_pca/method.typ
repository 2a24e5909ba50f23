Kernel PCA centres the kernel matrix with $H = I - bold(1) bold(1)^top \/ n$ and takes the leading
eigenpairs $(lambda_k, u_k)$ of $H K H$. Row $i$ scores $sqrt(lambda_k) u_(k i)$ on component $k$.
The linear kernel gives ordinary PCA. The Gaussian kernel is
$k(x, x') = exp(-norm(x - x')^2 \/ 2 sigma^2)$, with $sigma$ by default the median distance
between rows. Where the rows are images, an image kernel can average it over independent small shifts
$S$ and $T$ of the two, both drawn from one distribution:

$ k_"image" (x, x') = EE thin k(S x, T x') = chevron.l EE thin phi(S x), EE thin phi(T x') chevron.r. $

Here $phi$ is the Gaussian's feature map, and the images move on a blank canvas that cuts nothing
off. So the image kernel is an inner product, and hence positive definite.
